"""Examples, corpus readers, tokenizers and batching."""
