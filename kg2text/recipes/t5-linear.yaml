# The flattened input into a pretrained encoder-decoder. The batch is sized for two CPU cores.
backbone:
  name: google-t5/t5-small
  frozen: embeddings
model:
  encoder: sequence
  label_smoothing: 0.0
training:
  epochs: 2
  batch_size: 16
  batch_tokens: 1100
  optimizer: adamw
  learning_rate: 0.001
  weight_decay: 0.0
  warmup: 0.03
  substitution: 0.3
  valid_texts: 400
  validations: 2
  checkpoint_seconds: 300
