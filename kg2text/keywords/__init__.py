"""Keywords for texts that have none, by parts of speech or by a BERT token classifier."""
