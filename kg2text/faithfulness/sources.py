"""The parts of an input that a text can draw on."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from kg2text.data.example import Example
from kg2text.faithfulness.numbers import Number, Role, find_numbers
from kg2text.faithfulness.units import COUNT
from kg2text.text.folding import FUNCTION_WORDS, Text, key_set

_BRACKETS = re.compile(r"\([^()]*\)")
_FILLERS = FUNCTION_WORDS | key_set(
    "approximately around least most more less greater up 约 每 日 天 周 至 到 以 上 下 左 右 大 小 超 过"
)


@dataclass(eq=False)
class InputPart:
    """A keyword, an entity or a triple's relation.

    Attributes:
        identity: The keyword, the entity's key, or the triple.
        relations: Of an entity, those that lead to it.
        is_value: It is an amount or a date, which a text may reword, and not a name.
        words: The keys of its words, but for numbers, units, brackets and function words.
    """

    kind: Literal["entity", "keyword", "triple"]
    identity: Any
    label: Text
    relations: list[Text] = field(default_factory=list)
    numbers: list[Number] = field(init=False)
    is_value: bool = field(init=False)
    words: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.numbers = find_numbers(self.label)
        stated = [number for number in self.numbers if number.role is Role.CLAIM]
        skipped = [(number.start, number.stop) for number in stated]
        skipped += [brackets.span() for brackets in _BRACKETS.finditer(self.label.folded)]
        tokens = {token for start, end in skipped for token in self.label.tokens(start, end)}
        self.words = {key for token, key in enumerate(self.label.keys) if token not in tokens} - _FILLERS
        measured = any(map(_is_measured, stated))
        self.is_value = self.kind != "triple" and bool(stated) and (measured or not self.words)


def _is_measured(number: Number) -> bool:
    """More than the plain whole number that a name may hold."""
    value = number.value or 0
    has_unit = number.unit not in (None, COUNT)
    return bool(has_unit or number.dates or number.bound or value < 0 or value != int(value))


def sources_of(example: Example) -> list[InputPart]:
    """Entities first, then keywords, then triples."""
    triples = dict.fromkeys(example.triples)
    relations = {relation: Text(relation) for _, relation, _ in triples}
    keys = dict.fromkeys([*(key for s, _, o in triples for key in (s, o)), *example.entities])
    entities = {key: InputPart("entity", key, Text(example.label(key))) for key in keys}
    for _, relation, object_ in triples:
        entities[object_].relations.append(relations[relation])
    return [
        *entities.values(),
        *(InputPart("keyword", keyword, Text(keyword)) for keyword in dict.fromkeys(example.keywords)),
        *(InputPart("triple", triple, relations[triple[1]]) for triple in triples),
    ]


def without_brackets(folded: str) -> str:
    """Big Hero 6 (film) is written without what tells it from the comic."""
    return _BRACKETS.sub(" ", folded)
