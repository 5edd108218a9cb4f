"""Scoring texts against references, and checking them against their inputs."""

from kg2text.evaluation.checking import check
from kg2text.evaluation.scores import evaluate

__all__ = ["check", "evaluate"]
