"""An example as a backbone reads it: `keyword, keyword; subject | relation | object; lone entity`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kg2text.data.example import Example
from kg2text.models.base import TooLongError
from kg2text.models.inputs import Kind
from kg2text.models.pretrained.placeholders import Placeholders
from kg2text.models.pretrained.tokenizer import BackboneTokenizer


class LabelSpan(NamedTuple):
    """Where a label stands in the prompt. `key` is a keyword, an entity's key or a distinct triple."""

    kind: Kind
    key: Any
    start: int
    stop: int


@dataclass(frozen=True)
class Prompted:
    """What every backbone's encoded example holds.

    Attributes:
        target: The text's ids with the end token; empty without a text.
        max_new_tokens: The most tokens that the backbone can write after this prompt.
    """

    tokenizer: BackboneTokenizer
    placeholders: Placeholders
    prompt: list[int]
    spans: list[LabelSpan]
    target: list[int]
    max_new_tokens: int

    @property
    def labels(self) -> list[list[int]]:
        return [self.prompt[span.start : span.stop] for span in self.spans]

    @property
    def names(self) -> list[list[int]]:
        return [self.prompt[s.start : s.stop] for s in self.spans if s.kind != Kind.RELATION]

    def decode(self, ids: Sequence[int]) -> str:
        return self.placeholders.restore(self.tokenizer.decode(ids))

    def piece(self, token: int) -> str:
        return self.tokenizer.piece(token)

    def spell(self, text: str) -> list[int]:
        return self.tokenizer.encode(self.placeholders.hide(text))


def build_prompt(
    example: Example,
    tokenizer: BackboneTokenizer,
    placeholders: Placeholders,
    before: Sequence[int],
    after: Sequence[int],
) -> tuple[list[int], list[LabelSpan]]:
    graph = example.graph
    parts: list[tuple[str, Kind, Any, str]] = [(",", Kind.KEYWORD, k, k) for k in example.keywords]
    for triple in graph.triples:
        subject, relation, object_ = triple
        parts += [
            (";", Kind.ENTITY, subject, example.label(subject)),
            ("|", Kind.RELATION, triple, relation),
            ("|", Kind.ENTITY, object_, example.label(object_)),
        ]
    parts += [(";", Kind.ENTITY, key, example.label(key)) for key in graph.lone_entities]

    ids = list(before)
    spans: list[LabelSpan] = []
    for separator, kind, key, label in parts:
        if spans:
            ids += tokenizer.after_word(" |" if separator == "|" else separator)
        tokens = tokenizer.encode(placeholders.hide(label))
        spans.append(LabelSpan(kind, key, len(ids), len(ids) + len(tokens)))
        ids += tokens
    return [*ids, *after], spans


def require_fit(example: Example, what: str, length: int, limit: int) -> None:
    if length > limit:
        raise TooLongError(
            f"example {example.id} has {length:,} tokens in its {what}, and the backbone's limit is {limit:,}"
        )


def padded(rows: Sequence[Sequence[int]], value: int = 0, left: bool = False) -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    side = "left" if left else "right"
    return pad_sequence(tensors, batch_first=True, padding_value=value, padding_side=side)
