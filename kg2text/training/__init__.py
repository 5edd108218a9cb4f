"""Training a model into a run folder."""

from kg2text.training.api import create, train

__all__ = ["create", "train"]
