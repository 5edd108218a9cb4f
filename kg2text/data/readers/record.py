"""What a reader yields."""

import reprlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from kg2text.errors import UserError

_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


class Record(NamedTuple):
    """The unchecked fields of one example, and where they stand, as in `train.jsonl, line 3`."""

    place: str
    fields: Any


class Citation(Record):
    """A record whose id is a PMID. Searches overlap, so a second copy is dropped and is no error."""


class Entry(Record):
    """A record of a benchmark. It has no id that would tell a second copy, so folders look for those."""


class Multilingual(Entry):
    """An entry whose `text` is pairs of a language, if one is given, and a reference."""


class Invalid(NamedTuple):
    """Stands for a bad record. The message starts with its place."""

    message: str


class Withdrawal(NamedTuple):
    """Takes back an earlier citation."""

    pmid: str


class Dropped(NamedTuple):
    """Stands for a record that is left out. The reason follows a count, as in `3 without text`."""

    reason: str
    text_alone: Record | None = None  # The record, if all that it lacks is keywords.


class Note(NamedTuple):
    """Something that the user should know. Equal notes are told once a file, with their count."""

    message: str


class IgnoredColumns(NamedTuple):
    """Told once a corpus, as its tables tend to have the same."""

    names: list[str]


Item: TypeAlias = Record | Invalid | Withdrawal | Dropped | Note | IgnoredColumns


class NotACorpus(UserError):
    """The file holds something else. In a folder it is skipped, with a warning."""


class WholeGraph(NotACorpus):
    """The file holds triples, and nothing that parts them into examples."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: a graph, with no ids or texts")


def attempt(items: Iterable[Item]) -> list[Item]:
    """What a generator makes of one record, or else why it could not."""
    try:
        return list(items)
    except NotACorpus:
        raise
    except UserError as error:
        return [Invalid(str(error))]


def document(
    place: str, keywords: Iterable[str], text: str, pmid: str = "", **fields: Any
) -> Record | Dropped:
    """The record of a text with keywords. Collections of abstracts always hold some that lack either."""
    if not text.strip():
        return Dropped("without text")
    fields |= {"keywords": distinct(keywords), "text": text}
    record = Citation(place, fields | {"id": pmid}) if pmid else Record(place, fields)
    return record if fields["keywords"] else Dropped("without keywords", record)


def distinct(names: Iterable[str]) -> list[str]:
    """The first spelling of each name, whatever its case, without empty ones."""
    spellings: dict[str, str] = {}
    for name in names:
        if name := " ".join(name.split()):
            spellings.setdefault(name.casefold(), name)
    return list(spellings.values())


def typed_field(record: Record, key: str, kind: type, item_kind: type | None = None) -> Any:
    """A field that a format requires: of the type `kind`, and if that is a list, holding `item_kind`."""
    value = record.fields.get(key)
    if not isinstance(value, kind):
        expected, found = _KINDS[kind], value
    elif item_kind and (wrong := [item for item in record.fields[key] if not isinstance(item, item_kind)]):
        expected, found = f"{_KINDS[item_kind]} in the list", wrong[0]
    else:
        return value
    got = "nothing" if found is None else reprlib.repr(found)
    raise UserError(f"{record.place}, field {key!r}: expected {expected}, got {got}")
