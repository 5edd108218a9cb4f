"""From node states to distributions over tokens. Shapes follow the legend in `graphs`."""

from kg2text.models.base import Encoded, LossTerm, TextModel
from kg2text.models.copy_model import CopyModel

__all__ = ["CopyModel", "Encoded", "LossTerm", "TextModel"]
