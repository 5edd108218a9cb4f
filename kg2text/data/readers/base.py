"""What every reader of a format is given, and what it yields."""

import reprlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from graphs import KnowledgeGraph
from kg2text.errors import UserError

_KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


class ReadOptions(NamedTuple):
    """What a file cannot say for itself. `read_examples` describes each field."""

    encoding: str | None = None
    skip_invalid: bool = False
    text_column: str | None = None
    keyword_columns: Sequence[str] = ()
    keyword_separator: str | None = None
    id_column: str | None = None
    sheets: Sequence[str] = ()
    language: str | None = None
    to_train: bool = False
    texts_alone: bool = False


class Record(NamedTuple):
    """The unchecked fields of one example, and where they stand, as in `train.jsonl, line 3`."""

    place: str
    fields: Any


class Citation(Record):
    """A record whose id is a PMID. Searches overlap, so a second copy is dropped and is no error."""


class BenchmarkEntry(Record):
    """A record of a benchmark. It has no id, so a second copy in a folder is found by its content."""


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


class CountedMessage(NamedTuple):
    """Something that the user should know. Equal messages are logged once per file, with their count."""

    message: str


class IgnoredColumns(NamedTuple):
    """The columns of a table that are not read. They are logged once per corpus, as its tables share them."""

    names: list[str]


ReaderOutput: TypeAlias = Record | Invalid | Withdrawal | Dropped | CountedMessage | IgnoredColumns


class NotACorpus(UserError):
    """The file holds something else. In a folder it is skipped, with a warning."""


class WholeGraph(NotACorpus):
    """The file holds triples, and nothing that parts them into examples."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: a graph, with no ids or texts")


def or_invalid(items: Iterable[ReaderOutput]) -> list[ReaderOutput]:
    """Runs a generator that reads one record, and turns its error, if there is one, into an `Invalid`."""
    try:
        return list(items)
    except NotACorpus:
        raise
    except UserError as error:
        return [Invalid(str(error))]


def document(
    place: str, keywords: Iterable[str], text: str, pmid: str = "", **fields: Any
) -> Record | Dropped:
    """Makes the record of an abstract, or drops one that lacks a text or keywords, as some always do."""
    if not text.strip():
        return Dropped("without text")
    fields |= {"keywords": distinct(keywords), "text": text}
    record = Citation(place, fields | {"id": pmid}) if pmid else Record(place, fields)
    return record if fields["keywords"] else Dropped("without keywords", record)


def graph_fields(graph: KnowledgeGraph) -> dict[str, Any]:
    """The fields of an example whose input is this graph."""
    return {"triples": graph.triples, "entities": graph.lone_entities, "labels": graph.labels}


def distinct(names: Iterable[str]) -> list[str]:
    """The first spelling of each name, whatever its case, without empty ones."""
    spellings: dict[str, str] = {}
    for name in names:
        if name := " ".join(name.split()):
            spellings.setdefault(name.casefold(), name)
    return list(spellings.values())


def typed_field(record: Record, key: str, kind: type, item_kind: type | None = None) -> Any:
    """Returns a required field, having checked its type and, for a list, the type of its items."""
    value = record.fields.get(key)
    if not isinstance(value, kind):
        expected, found = _KINDS[kind], value
    elif item_kind and (wrong := [item for item in record.fields[key] if not isinstance(item, item_kind)]):
        expected, found = f"{_KINDS[item_kind]} in the list", wrong[0]
    else:
        return value
    got = "nothing" if found is None else reprlib.repr(found)
    raise UserError(f"{record.place}, field {key!r}: expected {expected}, got {got}")
