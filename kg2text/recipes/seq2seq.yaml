# MedWriter's first baseline: the keywords alone, with copying.
extends: medwriter
model:
  encoder: none
