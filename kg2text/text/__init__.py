"""Scripts, folding and safe printing: what every package needs to know about text."""
