"""Scoring texts against references."""

from kg2text.evaluation.scores import evaluate

__all__ = ["evaluate"]
