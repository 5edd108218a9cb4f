"""What a run remembers of its training inputs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from kg2text.data.example import Example
from kg2text.faithfulness import KnownNames


class Knowledge(NamedTuple):
    """The names that its model might bring into another input's text, and the relations that it can word."""

    names: KnownNames
    relations: frozenset[str] = frozenset()

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        return cls(KnownNames.of(examples), frozenset(p for e in examples for _, p, _ in e.triples))

    @classmethod
    def from_dict(cls, fields: Mapping[str, list[str]]) -> Self:
        return cls(KnownNames(fields["names"]), frozenset(fields["relations"]))

    def to_dict(self) -> dict[str, list[str]]:
        return {"names": self.names.to_list(), "relations": sorted(self.relations)}
