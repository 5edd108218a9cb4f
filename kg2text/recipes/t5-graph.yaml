# t5-linear with sparse layers over the Levi graph in its encoder, and the copy head on its decoder.
extends: t5-linear
backbone:
  copy_head: true
model:
  encoder: graph
  encoder_layers: 3
  global_attention: false
