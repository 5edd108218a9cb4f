# MedWriter's second baseline: the keywords, and the flattened graph in a second encoder, with copying.
extends: medwriter
model:
  encoder: sequence
