"""Every setting, with its default. The defaults are the recipe `default`."""

import difflib
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from kg2text.errors import UserError

Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]
BUDGET = ("minutes", "steps", "epochs")
ENCODERS = ("graph", "sequence", "none")
DECODERS = ("transformer", "gru")
# Maps of constructor arguments, whose keys are the user's to choose.
OPTION_MAPS = ("model.layer_options", "model.encoder_options", "model.decoder_options")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class TokenizerConfig(Section):
    kind: Literal["subword", "word"] = "subword"
    vocab_size: PositiveInt = 2500


class GraphConfig(Section):
    nodes: Literal["entity", "token"] = "token"
    levi: bool = True
    reverse: bool = True
    self_loops: bool = True
    global_node: bool = True
    symmetric: bool = False
    shuffle_edges: bool = False
    transform: str | None = None


class ModelConfig(Section):
    channels: PositiveInt = 128
    hidden_channels: PositiveInt = 384
    heads: PositiveInt = 4
    dropout: Rate = 0.0
    topic_encoder: bool = True
    encoder: str = "graph"
    encoder_options: dict[str, JsonValue] = {}
    encoder_layers: PositiveInt = 2
    layer: str = "edge-attention"
    layer_options: dict[str, JsonValue] = {}
    edge_dim: PositiveInt = 16
    global_attention: bool = True
    decoder: str = "transformer"
    decoder_options: dict[str, JsonValue] = {}
    decoder_layers: PositiveInt = 2
    tie_embeddings: bool = True
    copy_head: bool = True
    track_mentions: bool = True
    track_facts: bool = True
    positions: Literal["relative", "absolute"] = "relative"
    label_smoothing: Rate = 0.1

    @property
    def reads_graph(self) -> bool:
        """Whether the encoder, built in or the user's own, reads nodes and edges."""
        return self.encoder not in ("sequence", "none")

    @property
    def tracks_facts(self) -> bool:
        """Tracking facts needs the edges, and the mentions of their ends."""
        return self.track_facts and self.track_mentions and self.reads_graph

    @field_validator("encoder", "decoder")
    @classmethod
    def _built_in_or_own(cls, name: str, field: ValidationInfo) -> str:
        built_in = ENCODERS if field.field_name == "encoder" else DECODERS
        if name not in built_in and ":" not in name:
            raise ValueError(f"use {', '.join(built_in)} or my_module:MyClass, not {name!r}")
        return name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.encoder == "none" and not self.topic_encoder:
            raise ValueError("with encoder 'none' and no topic_encoder, nothing reads the input")
        return self


class BackboneConfig(Section):
    name: Annotated[str, Field(min_length=1)] | None = None
    frozen: Literal["embeddings", "all"] | None = None
    copy_head: bool = False
    choices: PositiveInt = 1
    lm_weight: PositiveFloat = 1.0
    choice_weight: NonNegativeFloat = 1.0


class TrainingConfig(Section):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    minutes: PositiveFloat | None = None
    steps: PositiveInt | None = None
    epochs: PositiveInt | None = 30
    batch_size: PositiveInt | None = 64
    batch_tokens: PositiveInt | None = 2400
    micro_batches: PositiveInt = 1
    precision: Literal["fp32", "bf16", "fp16"] = "fp32"
    deterministic: bool = False
    optimizer: Literal["adamw", "muon", "sgd"] = "muon"
    learning_rate: PositiveFloat = 7e-3
    weight_decay: NonNegativeFloat = 0.05
    schedule: Literal["linear", "constant"] = "linear"
    warmup: Rate = 0.05
    warmup_steps: PositiveInt | None = None
    late_dropout: Rate = 0.15
    clip_norm: PositiveFloat = 1.0
    clean_text: bool = False
    few_keywords: Share = 0.0
    joining: Share = 0.2
    substitution: Share = 0.6
    relation_substitution: Share = 0.5
    unknown_words: Share = 0.05
    valid_share: Annotated[float, Field(gt=0, lt=1)] = 0.05
    valid_texts: PositiveInt | None = None
    select_by: Literal["loss", "bleu"] = "loss"
    validations: PositiveInt = 6
    patience: PositiveInt | None = 3
    checkpoint_seconds: NonNegativeFloat = 60
    tensorboard: bool = False

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if not (self.minutes or self.steps or self.epochs):
            raise ValueError("set at least one of minutes, steps and epochs")
        if not (self.batch_size or self.batch_tokens):
            raise ValueError("set batch_size, batch_tokens or both")
        return self


class SearchConfig(Section):
    beam_size: PositiveInt = 4
    n_best: PositiveInt = 1
    length_penalty: Annotated[float, Field(ge=0, le=10)] = 1.0
    max_length: PositiveInt | None = None
    max_length_per_triple: NonNegativeInt = 0
    no_repeat_ngram: NonNegativeInt = 0
    top_k: PositiveInt | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    temperature: PositiveFloat = 1.0
    seed: int = 0
    grounding: bool = True

    @property
    def samples(self) -> bool:
        return self.top_k is not None or self.top_p is not None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.samples and self.n_best > self.beam_size:
            raise ValueError(f"n_best ({self.n_best}) cannot exceed beam_size ({self.beam_size})")
        if not self.samples and self.temperature != 1:
            raise ValueError("temperature applies to sampling: set top_k or top_p too")
        return self


class Config(Section):
    tokenizer: TokenizerConfig = TokenizerConfig()
    graph: GraphConfig = GraphConfig()
    model: ModelConfig = ModelConfig()
    backbone: BackboneConfig = BackboneConfig()
    training: TrainingConfig = TrainingConfig()
    search: SearchConfig = SearchConfig()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        model = self.model
        has_transformer = model.decoder == "transformer" and self.backbone.name is None
        has_heads = has_transformer or (model.encoder == "graph" and model.global_attention)
        if model.channels % 2 or (has_heads and model.channels % model.heads):
            raise ValueError(
                f"model.channels ({model.channels}) must be even and a multiple of heads ({model.heads})"
            )
        if self.backbone.name is None and self.backbone != BackboneConfig():
            raise ValueError("the backbone's settings need backbone.name, or a recipe such as t5-graph")
        if self.backbone.name is not None and self.model.encoder == "none":
            raise ValueError("a backbone reads all of its input: set model.encoder to graph or sequence")
        return self


SectionT = TypeVar("SectionT", bound=Section)


def flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested settings as dotted keys. An empty map is a value, so that it can clear `layer_options`."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def set_dotted(sections: dict[str, Any], key: str, value: Any) -> None:
    """Puts a value into nested settings at a dotted key."""
    *path, name = key.split(".")
    for part in path:
        sections = sections.setdefault(part, {})
    sections[name] = value


def setting_of(key: str) -> str:
    """The setting that a dotted key changes: the key itself, or the map of options that it is part of."""
    return next((name for name in OPTION_MAPS if key.startswith(f"{name}.")), key)


def updated(config: SectionT, settings: Mapping[str, Any]) -> SectionT:
    """A copy with `settings`, whose keys may be nested or dotted."""
    fields = config.model_dump()
    known = [key for key, _ in flatten(type(config)().model_dump())]
    for key, value in flatten(settings):
        if isinstance(fields.get(key), dict) and not value:
            continue  # A section with nothing under it.
        if setting_of(key) not in known:
            raise UserError(f"unknown setting {key!r}: did you mean {_nearest(key, known)!r}?")
        set_dotted(fields, key, value)
    try:
        return type(config).model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        place, cause = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
        given = "" if problem["type"] == "value_error" else f", not {problem['input']!r}"
        raise UserError(f"{place or 'settings'}: {cause}{given}") from None


def changes_between(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """A phrase for each setting that differs."""
    old, new = dict(flatten(before)), dict(flatten(now))
    changed = (key for key in old | new if old.get(key) != new.get(key))
    return [f"{key} was {old.get(key)!r} and is now {new.get(key)!r}" for key in changed]


def _nearest(key: str, known: list[str]) -> str:
    def likeness(candidate: str) -> float:
        # The last part counts double, so that a name in the wrong section, or in none, is found.
        whole = difflib.SequenceMatcher(None, key, candidate).ratio()
        return whole + 2 * difflib.SequenceMatcher(None, key.split(".")[-1], candidate.split(".")[-1]).ratio()

    return max(known, key=likeness)
