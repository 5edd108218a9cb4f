"""The parts of an input that a text can draw on."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from kg2text.data.example import Example
from kg2text.faithfulness.numbers import Number, Usage, find_numbers
from kg2text.faithfulness.units import COUNT
from kg2text.text.folding import FUNCTION_WORDS, Text, key_set

_BRACKETS = re.compile(r"\([^()]*\)")
# Words that an amount may have without becoming a name: "up to 4 g".
_FILLERS = FUNCTION_WORDS | key_set(
    "approximately around least most more less greater up 约 每 日 天 周 至 到 以 上 下 左 右 大 小 超 过"
)


@dataclass(eq=False)
class InputPart:
    """A keyword, an entity or a triple's relation.

    Attributes:
        identity: The keyword, the entity's key, or the triple.
        label: How the part is written. For a triple, this is its relation.
        relations: For an entity, the relations of the triples whose object it is.
        numbers: The numbers in the label.
        is_value: Whether it is an amount or a date, which a text may reword, rather than a name.
        words: The keys of its words, without numbers, units, brackets and function words.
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
        stated = [number for number in self.numbers if number.usage is Usage.CLAIM]
        skipped = [(number.start, number.unit_end) for number in stated]
        skipped += [brackets.span() for brackets in _BRACKETS.finditer(self.label.folded)]
        tokens = {token for start, end in skipped for token in self.label.tokens(start, end)}
        self.words = {key for token, key in enumerate(self.label.keys) if token not in tokens} - _FILLERS
        measured = any(map(_is_measured, stated))
        self.is_value = self.kind != "triple" and bool(stated) and (measured or not self.words)


def _is_measured(number: Number) -> bool:
    """Whether a number is more than the plain whole number that a name may hold, as Apollo 12 does."""
    value = number.value or 0
    has_unit = number.unit not in (None, COUNT)
    return bool(has_unit or number.dates or number.bound or value < 0 or value != int(value))


def input_parts(example: Example) -> list[InputPart]:
    """An example's distinct parts: entities first, then keywords, then triples."""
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
    """Removes what only tells a name from its namesakes, since texts leave it out: Big Hero 6 (film)."""
    return _BRACKETS.sub(" ", folded)
