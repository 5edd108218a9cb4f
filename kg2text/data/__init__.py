"""Examples and predictions, and the ways to read, fetch, clean and split a corpus."""
