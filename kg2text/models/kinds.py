"""The table of model kinds, and which settings each of them reads."""

from collections.abc import Collection, Sequence
from typing import Any

from kg2text.config import Config, flatten, setting_of
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.base import TextModel
from kg2text.models.plugins import Plugins
from kg2text.models.pretrained.backbone import DECODER_FAMILIES, family_of
from kg2text.models.pretrained.double_heads import DoubleHeadsModel
from kg2text.models.pretrained.encoder_decoder import EncoderDecoderModel
from kg2text.models.scratch.copy_model import CopyModel

KINDS: dict[str, type[TextModel]] = {
    CopyModel.kind: CopyModel,
    EncoderDecoderModel.kind: EncoderDecoderModel,
    DoubleHeadsModel.kind: DoubleHeadsModel,
}
_READ_BY_ALL = {"model.encoder", "model.dropout", "model.label_smoothing"}
# Only a model that gives unknown words ids of their own can practise copying them.
_READ_BY_SOME = {"training.unknown_words"}


def kind_for(config: Config) -> type[TextModel]:
    """The kind that a new run gets, which follows from its backbone."""
    if config.backbone.name is None:
        return CopyModel
    return DoubleHeadsModel if family_of(config.backbone.name) in DECODER_FAMILIES else EncoderDecoderModel


def fitted(kind: type[TextModel], config: Config, train: Sequence[Example], asked: Collection[str]) -> Config:
    """The config without the parts that the data would leave untrained, unless a user asked for one."""
    result = kind.fit_to_data(config, train)
    if "model.encoder" in asked and result.model.encoder != config.model.encoder:
        raise UserError(
            f"model.encoder={config.model.encoder} would have no effect: the training data has only keywords"
        )
    return result


def settings_read(kind: type[TextModel], config: Config, plugins: Plugins) -> dict[str, Any]:
    """The settings that have an effect on this model, with their values, by dotted key."""
    own = kind.own_settings(config, plugins) | _READ_BY_ALL
    return {
        key: value
        for key, value in flatten(config.model_dump(mode="json"))
        if setting_of(key) in own or (key.startswith(("training.", "search.")) and key not in _READ_BY_SOME)
    }


def ignored_among(
    keys: Collection[str], kind: type[TextModel], config: Config, plugins: Plugins
) -> list[str]:
    read = set(map(setting_of, settings_read(kind, config, plugins)))
    return [key for key in keys if setting_of(key) not in read]


def refuse_ignored(keys: Collection[str], kind: type[TextModel], config: Config, plugins: Plugins) -> None:
    """Raises if one of the settings that a user asked for would have no effect."""
    if ignored := ignored_among(keys, kind, config, plugins):
        parts = f"model.encoder={config.model.encoder}"
        if kind is CopyModel:
            parts += f" and model.decoder={config.model.decoder}"
        raise UserError(
            f"{', '.join(ignored)} would have no effect on a model of the kind {kind.kind} with {parts}: "
            "leave that out, or choose another recipe"
        )
