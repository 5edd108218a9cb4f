# MedWriter's architecture, sized and trained for two CPU cores.
graph:
  nodes: entity
model:
  channels: 192
  hidden_channels: 512
  encoder_layers: 3
  layer: attention
  global_attention: false
  decoder: gru
training:
  substitution: 0.3
