"""What is wrong with one text."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Findings:
    """True if there is any. Numbers, names and repetition are quoted from the text, in its order.

    Attributes:
        unsupported_numbers: Each with its unit.
        unsupported_names: Known names that the input lacks, and its own with other digits (B6 for B12).
        missing_entities: The labels of entities that the text does not mention.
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
