"""The model that is trained from scratch: its tokenizers, encoders and decoders."""
