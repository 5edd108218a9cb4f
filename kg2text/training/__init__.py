"""Training a model into a run folder."""

from kg2text.training.setup import train

__all__ = ["train"]
