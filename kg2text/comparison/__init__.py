"""Training a grid of systems over seeds at equal steps, and reporting how they differ."""

from kg2text.comparison.runner import compare

__all__ = ["compare"]
