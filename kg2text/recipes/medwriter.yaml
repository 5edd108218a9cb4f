# "MedWriter: Knowledge-Aware Medical Text Generation", section 3.3.
tokenizer:
  kind: word
  vocab_size: 50000
graph:
  nodes: entity
model:
  channels: 512
  hidden_channels: 2048
  encoder_layers: 6
  layer: attention
  global_attention: false
  decoder: gru
  tie_embeddings: false
  track_mentions: false
  label_smoothing: 0.0
  dropout: 0.0
training:
  epochs: 30
  batch_size: 32
  batch_tokens: null
  optimizer: sgd
  learning_rate: 0.15
  weight_decay: 0.0
  schedule: constant
  warmup: 0.0
  late_dropout: 0.0
  joining: 0.0
  substitution: 0.0
  validations: 30
  patience: null
  # The paper states neither of these.
  clip_norm: 5.0
  unknown_words: 0.1
