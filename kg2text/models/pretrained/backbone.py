"""A pretrained network with its tokenizer, and all that a run must keep to rebuild them offline."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_letters
from typing import Any, NamedTuple, Self

import torch
from torch import nn

from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.base import Definition
from kg2text.models.pretrained.hub import from_pretrained, import_transformers
from kg2text.models.pretrained.placeholders import Placeholders
from kg2text.models.pretrained.tokenizer import BackboneTokenizer

ENCODER_DECODER_FAMILIES = ("t5", "mt5", "bart")
DECODER_FAMILIES = ("gpt2", "bert")
# The tokens of the GPT-2 paper that a decoder lacks. They take the last ids, and no text spells them.
PROMPT_TOKENS = ("<|startoftext|>", "<pad>", "<|keyword|>", "<|summarize|>")
# T5 has no table of positions; this is the length that it was pretrained on.
T5_LIMIT = 512


class Framing(NamedTuple):
    """How the network is used: what its config holds only as loose attributes, and its tokenizer's habits.

    Attributes:
        before: The ids before an encoder's input.
        opening: The ids that a decoder reads before the text.
        output_scale: The factor on the states that go into the output layer.
    """

    before: list[int]
    opening: list[int]
    end: int
    output_scale: float


class Backbone(NamedTuple):
    """What a pretrained network is, without its weights.

    Attributes:
        architecture: The fields of the network's Hugging Face config.
        tied: Whether the output layer is the embedding. T5's config says so even where it is not.
    """

    architecture: dict[str, Any]
    tied: bool
    tokenizer: BackboneTokenizer
    framing: Framing

    @property
    def family(self) -> str:
        return self.architecture["model_type"]

    @property
    def max_positions(self) -> int:
        return self.architecture.get(
            "max_position_embeddings", self.architecture.get("n_positions", T5_LIMIT)
        )

    def random_network(self, dropout: float) -> Any:
        """A network of this architecture, to be given a run's weights."""
        settings = import_transformers().AutoConfig.for_model(**_plain_fields(self.architecture))
        _set_dropout(settings, dropout)
        network = _auto_class(self.family).from_config(settings, dtype=torch.float32)
        if not self.tied:
            output = network.get_output_embeddings()
            output.weight = nn.Parameter(output.weight.detach().clone())
        return network

    def with_characters_of(self, examples: Iterable[Example]) -> Self:
        """This backbone with a row of the embedding for each character of the texts that it lacks."""
        known = self.tokenizer.characters
        added = [c for c in _lacking_characters(examples, self.tokenizer) if c not in known]
        return self._replace(
            architecture=self.architecture | {"vocab_size": self.architecture["vocab_size"] + len(added)},
            tokenizer=BackboneTokenizer(self.tokenizer.definition, [*known, *added]),
        )

    def definition(self) -> Definition:
        tokenizer = {"characters": self.tokenizer.characters, "definition": self.tokenizer.definition}
        network = {"architecture": self.architecture, "tied": self.tied, "framing": self.framing._asdict()}
        return {"tokenizer": tokenizer, "backbone": network}

    @classmethod
    def from_definition(cls, definition: Definition) -> Self:
        network, tokenizer = definition["backbone"], definition["tokenizer"]
        _require_known(network["architecture"]["model_type"])
        return cls(
            network["architecture"],
            network["tied"],
            BackboneTokenizer(tokenizer["definition"], tokenizer["characters"]),
            Framing(**network["framing"]),
        )


def family_of(name: str) -> str:
    """The model type of a Hugging Face name or a folder."""
    return _require_known(from_pretrained(import_transformers().AutoConfig, name).model_type)


def open_backbone(name: str, dropout: float, examples: Sequence[Example]) -> tuple[Backbone, Any]:
    """Loads a pretrained network, and adds the characters that the examples' texts need."""
    transformers = import_transformers()
    settings = from_pretrained(transformers.AutoConfig, name)
    family = _require_known(settings.model_type)
    _set_dropout(settings, dropout)
    if family == "bert":
        settings.is_decoder = True

    # Some cased BERTs come with a tokenizer that lower-cases.
    cased = {"do_lower_case": False} if family == "bert" else {}
    original = from_pretrained(transformers.AutoTokenizer, name, **cased)
    tokenizer = BackboneTokenizer(original.backend_tokenizer.to_str())
    if lacking := tokenizer.lacking([ascii_letters]):
        raise UserError(f"the tokenizer of {name} cannot spell {lacking[0]!r}: choose a cased backbone")
    tokenizer = BackboneTokenizer(tokenizer.definition, _lacking_characters(examples, tokenizer))

    network, report = from_pretrained(
        _auto_class(family), name, config=settings, dtype=torch.float32, output_loading_info=True
    )
    if missing := sorted(report["missing_keys"]):
        raise UserError(f"{name} lacks {len(missing)} of a language model's weights, such as {missing[0]}")
    tied = network.get_output_embeddings().weight is network.get_input_embeddings().weight
    _extend_embedding(network, tokenizer, len(PROMPT_TOKENS) if family in DECODER_FAMILIES else 0, tied)

    before = [original.bos_token_id] if family == "bart" else []
    framing = Framing(
        before=before,
        opening=[settings.decoder_start_token_id, *before] if family in ENCODER_DECODER_FAMILIES else [],
        end=original.sep_token_id if family == "bert" else original.eos_token_id,
        output_scale=settings.hidden_size**-0.5 if getattr(settings, "scale_decoder_outputs", False) else 1.0,
    )
    return Backbone(_plain_fields(network.config.to_dict()), tied, tokenizer, framing), network


def _require_known(model_type: str) -> str:
    known = ENCODER_DECODER_FAMILIES + DECODER_FAMILIES
    if model_type not in known:
        raise UserError(f"a backbone must be of the type {', '.join(known)}, not {model_type}")
    return model_type


def _auto_class(family: str) -> Any:
    transformers = import_transformers()
    if family in DECODER_FAMILIES:
        return transformers.AutoModelForCausalLM
    return transformers.AutoModelForSeq2SeqLM


def _set_dropout(settings: Any, dropout: float) -> None:
    for key, value in settings.to_dict().items():
        if "drop" in key and isinstance(value, float):
            setattr(settings, key, 0.0 if "layerdrop" in key else dropout)


def _plain_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that the type's own config has. Others can hold a path, or name code to fetch."""
    known = import_transformers().AutoConfig.for_model(fields["model_type"]).to_dict()
    return {key: value for key, value in fields.items() if key in known and not key.startswith("_")}


def _lacking_characters(examples: Iterable[Example], tokenizer: BackboneTokenizer) -> list[str]:
    """The characters of the texts that neither the tokenizer nor a placeholder covers."""
    return tokenizer.lacking(
        text
        for example in examples
        for text in map(Placeholders(tokenizer, example.input_labels).hide, example.text)
    )


@torch.no_grad()
def _extend_embedding(network: Any, tokenizer: BackboneTokenizer, prompt_tokens: int, tied: bool) -> None:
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
