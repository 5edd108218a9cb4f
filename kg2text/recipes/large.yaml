# The default model, sized for one GPU.
tokenizer:
  vocab_size: 5000
model:
  channels: 384
  hidden_channels: 1536
  heads: 6
  encoder_layers: 4
  decoder_layers: 4
  dropout: 0.15
training:
  epochs: 40
  batch_size: 256
  batch_tokens: 12000
  learning_rate: 0.003
  weight_decay: 0.1
  validations: 10
  patience: 5
