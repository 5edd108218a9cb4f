"""From node states to distributions over tokens. Shapes follow the legend in `graphs`."""

from kg2text.config import Config
from kg2text.models.base import Encoded, LossTerm, TextModel, TooLongError
from kg2text.models.pretrained import Backbone, DoubleHeadsModel, EncoderDecoderModel
from kg2text.models.pretrained.backbone import DECODERS
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.models.scratch.tokenizer import Tokenizer
from kg2text.runs.plugins import Plugins

__all__ = ["Backbone", "CopyModel", "Encoded", "LossTerm", "TextModel", "TooLongError", "build_model"]


def build_model(config: Config, tokenizer: Tokenizer | Backbone, plugins: Plugins) -> TextModel:
    if not isinstance(tokenizer, Backbone):
        return CopyModel(config, tokenizer, plugins)
    if tokenizer.family in DECODERS:
        return DoubleHeadsModel(config, tokenizer)
    return EncoderDecoderModel(config, tokenizer, plugins)
