"""Steering search by the checker, and finishing its texts."""

from kg2text.grounding.finishing import finish
from kg2text.grounding.guide import Grounding
from kg2text.grounding.knowledge import Knowledge

__all__ = ["Grounding", "Knowledge", "finish"]
