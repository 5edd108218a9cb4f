"""Models on a pretrained backbone. transformers is imported only once one is used."""

from kg2text.models.pretrained.backbone import Backbone
from kg2text.models.pretrained.double_heads import DoubleHeadsModel
from kg2text.models.pretrained.encoder_decoder import EncoderDecoderModel

__all__ = ["Backbone", "DoubleHeadsModel", "EncoderDecoderModel"]
