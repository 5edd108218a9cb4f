"""AGENDA's JSON and TSV, from "Text Generation from Knowledge Graphs with Graph Transformers"."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from graphs import KnowledgeGraph
from kg2text.data.readers.base import BenchmarkEntry, Invalid, ReaderOutput, Record, or_invalid, typed_field
from kg2text.errors import UserError
from kg2text.io.streams import stream_lines
from kg2text.io.table import BadRow, Table

# An entity may hold " -- " too, but it is in lower case.
_RELATION = re.compile(r" -- ([A-Z]++(?:-[A-Z]++)*+) -- ")
_TYPES = re.compile(r"<[a-z]+>(?: <[a-z]+>)*")
_NUMBERS = re.compile(r"([0-9]{1,9}) ([0-9]{1,9}) ([0-9]{1,9})")
_PLACEHOLDER = re.compile(r"<[a-z]+_([0-9]{1,9})>")
# What the numbers in the TSV mean, unless a relations.vocab lies beside it.
RELATIONS = ("USED-FOR", "CONJUNCTION", "FEATURE-OF", "PART-OF", "COMPARE", "EVALUATE-FOR", "HYPONYM-OF")


def is_agenda(fields: Mapping[str, Any]) -> bool:
    return "abstract_og" in fields or fields.keys() >= {"title", "entities", "types", "relations"}


def from_agenda(record: Record) -> Iterator[Record]:
    """Reads one JSON record. The text is `abstract_og`, since `abstract` has placeholders for entities."""
    title = typed_field(record, "title", str)
    triples = [_triple(relation, record.place) for relation in typed_field(record, "relations", list, str)]
    names = typed_field(record, "entities", list, str)
    yield _paper(
        record.place, title, names, triples, record.fields.get("abstract_og"), record.fields.get("id")
    )


def is_agenda_row(cells: Sequence[str]) -> bool:
    """The columns are the title, entities, their types, triples, the abstract and an order of mention."""
    return len(cells) in (5, 6) and _TYPES.fullmatch(cells[2]) is not None


def read_agenda_table(table: Table, path: Path) -> Iterator[ReaderOutput]:
    vocabulary = path.with_name("relations.vocab")
    relations = (
        [line.strip() for line in stream_lines(vocabulary, None)] if vocabulary.exists() else RELATIONS
    )
    for row in table.every_row():
        if isinstance(row, BadRow):
            yield Invalid(f"{table.place(row.line)}: {row.fault}")
        else:
            yield from or_invalid(_from_row(table.place(row.line), row.cells, relations))


def _from_row(place: str, cells: Sequence[str], relations: Sequence[str]) -> Iterator[Record]:
    title, entities, types, numbered, abstract = cells[:5]
    names = entities.split(" ; ")
    if len(names) != len(types.split()):
        raise UserError(f"{place}, field 'entities': {len(names)} names for {len(types.split())} types")

    def pick(among: Sequence[str], number: str, field: str) -> str:
        if int(number) >= len(among):
            raise UserError(f"{place}, field {field!r}: the number {number} points past the end of its list")
        return among[int(number)]

    triples = []
    for triple in filter(None, map(str.strip, numbered.split(";"))):
        if not (numbers := _NUMBERS.fullmatch(triple)):
            raise UserError(f"{place}, field 'triples': expected three numbers, got {reprlib.repr(triple)}")
        lists = (names, relations, names)
        triples.append([pick(among, n, "triples") for among, n in zip(lists, numbers.groups(), strict=True)])
    text = _PLACEHOLDER.sub(lambda match: pick(names, match[1], "abstract"), abstract)
    yield _paper(place, title, names, triples, text)


def _paper(
    place: str, title: str, names: Iterable[str], triples: Iterable[Sequence[str]], text: Any, key: Any = None
) -> BenchmarkEntry:
    """Makes the record of one paper, whose title is its one keyword."""
    worded = [(s.strip(), relation.lower().replace("-", " "), o.strip()) for s, relation, o in triples]
    fields = {
        "id": key,
        "keywords": [title] if title.strip() else [],
        "triples": worded,
        "entities": KnowledgeGraph(worded, map(str.strip, names)).lone_entities,
        "text": text,
    }
    return BenchmarkEntry(place, fields)


def _triple(text: str, place: str) -> list[str]:
    if len(parts := _RELATION.split(text, maxsplit=1)) != 3:
        raise UserError(
            f"{place}, field 'relations': expected head -- RELATION -- tail, got {reprlib.repr(text)}"
        )
    return parts
