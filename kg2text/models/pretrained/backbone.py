"""A pretrained network with its tokenizer, and all that a run must keep to rebuild them offline."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_letters
from typing import Any, NamedTuple, Self

import torch
from torch import nn

from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.pretrained.hub import from_pretrained, import_transformers
from kg2text.models.pretrained.tokenizer import BackboneTokenizer, Placeholders

ENCODER_DECODERS, DECODERS = ("t5", "mt5", "bart"), ("gpt2", "bert")
# Those of the GPT-2 paper that a decoder lacks. They take the last ids, and no text spells them.
PROMPT_TOKENS = ("<|startoftext|>", "<pad>", "<|keyword|>", "<|summarize|>")
# T5 has no table of positions; this is the length that it was pretrained on.
T5_LIMIT = 512


class Framing(NamedTuple):
    """How the network is used: what its config holds only as loose attributes, and its tokenizer's habits.

    Attributes:
        before: The ids before an encoder's input.
        opening: Those that a decoder reads before the text.
        output_scale: The factor on the states that go into the output layer.
    """

    before: list[int]
    opening: list[int]
    end: int
    output_scale: float


class Backbone:
    """To a run this is its tokenizer, and it is stored in that file.

    Args:
        architecture: The fields of the network's Hugging Face config.
        tied: Whether the output layer is the embedding. T5's config says so even where it is not.
    """

    kind = "backbone"

    def __init__(
        self, architecture: Mapping[str, Any], tied: bool, tokenizer: BackboneTokenizer, framing: Framing
    ) -> None:
        self.family = _family(architecture["model_type"])
        self.architecture, self.tied, self.tokenizer, self.framing = (
            dict(architecture),
            tied,
            tokenizer,
            framing,
        )
        self.limit: int = next(
            (architecture[key] for key in ("max_position_embeddings", "n_positions") if key in architecture),
            T5_LIMIT,
        )
        self._pretrained: nn.Module | None = None

    @classmethod
    def open(cls, config: Config, examples: Sequence[Example]) -> Self:
        """Loads `backbone.name`, and adds the characters that the examples' texts need."""
        transformers, name = import_transformers(), str(config.backbone.name)
        settings = from_pretrained(transformers.AutoConfig, name)
        family = _family(settings.model_type)
        _check_settings(config, family)
        for key, value in settings.to_dict().items():
            if "drop" in key and isinstance(value, float):
                setattr(settings, key, 0.0 if "layerdrop" in key else config.model.dropout)
        if family == "bert":
            settings.is_decoder = True

        # Some cased BERTs come with a tokenizer that lower-cases.
        cased = {"do_lower_case": False} if family == "bert" else {}
        original = from_pretrained(transformers.AutoTokenizer, name, **cased)
        tokenizer = BackboneTokenizer(original.backend_tokenizer.to_str())
        if lacking := tokenizer.lacking([ascii_letters]):
            raise UserError(f"the tokenizer of {name} cannot spell {lacking[0]!r}: choose a cased backbone")
        tokenizer = BackboneTokenizer(
            tokenizer.definition, tokenizer.lacking(_texts_to_spell(examples, tokenizer))
        )

        network, report = from_pretrained(
            _auto_class(family), name, config=settings, dtype=torch.float32, output_loading_info=True
        )
        if missing := sorted(report["missing_keys"]):
            raise UserError(
                f"{name} lacks {len(missing)} of a language model's weights, such as {missing[0]}"
            )
        tied = network.get_output_embeddings().weight is network.get_input_embeddings().weight
        _extend_vocabulary(network, tokenizer, len(PROMPT_TOKENS) * (family in DECODERS), tied)
        end = original.sep_token_id if family == "bert" else original.eos_token_id
        before = [original.bos_token_id] if family == "bart" else []
        opening = [settings.decoder_start_token_id, *before] if family in ENCODER_DECODERS else []
        scale = settings.hidden_size**-0.5 if getattr(settings, "scale_decoder_outputs", False) else 1.0
        framing = Framing(before, opening, end, scale)
        backbone = cls(_plain_fields(network.config.to_dict()), tied, tokenizer, framing)
        backbone._pretrained = network
        return backbone

    def network(self) -> Any:
        """The network: pretrained if this backbone was just opened, and else to be given a run's weights."""
        network, self._pretrained = self._pretrained, None
        if network is None:
            settings = import_transformers().AutoConfig.for_model(**_plain_fields(self.architecture))
            network = _auto_class(self.family).from_config(settings, dtype=torch.float32)
            if not self.tied:
                output = network.get_output_embeddings()
                output.weight = nn.Parameter(output.weight.detach().clone())
        return network

    def tokenize(self, text: str) -> list[int]:
        return self.tokenizer.encode(text)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "architecture": self.architecture,
            "tied": self.tied,
            "framing": self.framing._asdict(),
            "characters": self.tokenizer.characters,
            "definition": self.tokenizer.definition,
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        tokenizer = BackboneTokenizer(fields["definition"], fields["characters"])
        return cls(fields["architecture"], fields["tied"], tokenizer, Framing(**fields["framing"]))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_dict, (self.to_dict(),)


def freeze(network: Any, part: str | None) -> None:
    """Applies `backbone.frozen`."""
    embeddings = [network.get_input_embeddings(), network.get_output_embeddings()]
    for module in {None: [], "embeddings": embeddings, "all": [network]}[part]:
        module.requires_grad_(False)


def _family(model_type: str) -> str:
    if model_type not in (known := ENCODER_DECODERS + DECODERS):
        raise UserError(f"a backbone must be of the type {', '.join(known)}, not {model_type}")
    return model_type


def _auto_class(family: str) -> Any:
    transformers = import_transformers()
    return transformers.AutoModelForCausalLM if family in DECODERS else transformers.AutoModelForSeq2SeqLM


def _check_settings(config: Config, family: str) -> None:
    backbone, adapted = config.backbone, config.model.encoder == "graph"
    if family in DECODERS and (adapted or backbone.copy_head):
        raise UserError(
            f"{backbone.name} has no encoder for graph adapters or copying: use the recipe gpt2-double-heads"
        )
    if family in ENCODER_DECODERS and backbone.choices > 1:
        raise UserError(f"{backbone.name} has no choice head: use the recipe t5-graph or t5-linear")
    if backbone.frozen == "all" and not (adapted or backbone.copy_head):
        raise UserError("with backbone.frozen=all, only graph adapters or a copy head could learn to write")


def _plain_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the type's own config has. Others can hold a path, or name code or kernels to fetch."""
    known = import_transformers().AutoConfig.for_model(fields["model_type"]).to_dict()
    return {key: value for key, value in fields.items() if key in known and not key.startswith("_")}


def _texts_to_spell(examples: Iterable[Example], tokenizer: BackboneTokenizer) -> Iterable[str]:
    for example in examples:
        yield from map(Placeholders(tokenizer, example.input_labels).hide, example.text)


@torch.no_grad()
def _extend_vocabulary(network: Any, tokenizer: BackboneTokenizer, prompt_tokens: int, tied: bool) -> None:
    first, size = len(tokenizer) - len(tokenizer.characters), len(tokenizer) + prompt_tokens
    if size > network.config.vocab_size:
        # Resizing ties whatever the config calls tied.
        declared, network.config.tie_word_embeddings = network.config.tie_word_embeddings, tied
        network.resize_token_embeddings(size, mean_resizing=False)
        network.config.tie_word_embeddings = declared
    shape = len(tokenizer.characters), network.get_input_embeddings().embedding_dim
    noise = 0.1 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    for weight in {network.get_input_embeddings().weight, network.get_output_embeddings().weight}:
        weight[first : len(tokenizer)] = weight[:first].mean(dim=0) + noise * weight[:first].std(dim=0)
        # GPT-2 adds a segment's embedding to every token. At zero, that leaves its predictions alone.
        weight[len(tokenizer) : size] = 0
