"""What is wrong with one text."""

from dataclasses import dataclass, fields
from typing import NamedTuple

# What takes the place of a number that the input does not support.
BLANK = "[?]"


class Missing(NamedTuple):
    """The labels of the entities and keywords that a text does not mention, in the input's order."""

    entities: tuple[str, ...]
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class Findings:
    """What the checker found in one text. The object is true if it holds any finding.

    Numbers, names and repetition are quoted from the text, in its order.

    Attributes:
        unsupported_numbers: The numbers and dates that the input does not support, each with its unit.
        unsupported_names: Known names that the input lacks, and its own codes with other digits (B6 for B12).
        missing_entities: The labels of entities that the text does not mention.
        missing_keywords: The keywords that the text does not mention.
        repetition: The second use of each passage that the text repeats.
    """

    unsupported_numbers: tuple[str, ...] = ()
    unsupported_names: tuple[str, ...] = ()
    missing_entities: tuple[str, ...] = ()
    missing_keywords: tuple[str, ...] = ()
    repetition: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, list[str]]:
        return {field.name: list(getattr(self, field.name)) for field in fields(self)}

    def __bool__(self) -> bool:
        return any(self.to_dict().values())
