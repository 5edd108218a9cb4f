# "Implementation of GPT models for Text Generation in Healthcare Domain", section 3.3.
backbone:
  name: distilbert/distilgpt2
  choices: 4
  # The paper does not state its coefficients, batch or clipping norm.
  lm_weight: 2.0
  choice_weight: 1.0
model:
  encoder: sequence
  label_smoothing: 0.0
training:
  epochs: 20
  # At so low a rate the number of updates decides, and an item is already four long sequences.
  batch_size: 1
  batch_tokens: null
  optimizer: adamw
  learning_rate: 5.0e-5
  weight_decay: 0.0
  warmup_steps: 50
  clean_text: true
  few_keywords: 0.3
  late_dropout: 0.0
  joining: 0.0
  substitution: 0.0
  valid_texts: 24
  validations: 3
  checkpoint_seconds: 300
search:
  no_repeat_ngram: 5
