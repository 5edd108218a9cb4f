"""Training a model into a run folder."""

from kg2text.training.api import train

__all__ = ["train"]
