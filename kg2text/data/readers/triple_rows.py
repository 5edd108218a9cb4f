"""A table with one triple in each row, in which the rows with one id are an example."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from kg2text.data.readers import documents
from kg2text.data.readers.base import CountedMessage, Invalid, ReaderOutput, ReadOptions, Record, distinct
from kg2text.data.readers.columns import MISSING, Columns
from kg2text.errors import UserError
from kg2text.io.column_names import TRIPLE_COLUMNS, TRIPLE_PARTS
from kg2text.io.table import BadRow, Row, Table

ID_COLUMNS = (
    *documents.ID_COLUMNS,
    *documents.PMID_COLUMNS,
    *("graph id", "text id", "sentence id", "entry id", "sample id", "eid", "example", "编号"),
)


@dataclass
class _Example:
    """What the rows of one example have given so far."""

    line: int
    key: str = ""
    rows: int = 0
    fault: str = ""
    group: str | None = None
    triples: dict[tuple[str, ...], None] = field(default_factory=dict)
    keywords: dict[str, None] = field(default_factory=dict)
    entities: dict[str, None] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # The first spelling of each.
    # How often each text stands beside each triple. Beside two triples it is one reference, written twice.
    beside: dict[str, Counter[tuple[str, ...]]] = field(default_factory=dict)

    def add(self, triple: tuple[str, ...], fields: dict[str, Any]) -> None:
        if all(triple):
            self.triples[triple] = None
        self.keywords.update(dict.fromkeys(fields["keywords"]))
        self.entities.update(dict.fromkeys(fields["entities"]))
        self.group = self.group or fields["group"]
        for text in filter(None, fields["text"]):
            same = _comparable(text)
            self.texts.setdefault(same, text)
            self.beside.setdefault(same, Counter())[triple] += 1

    def fields(self) -> dict[str, Any]:
        return {
            "id": self.key,
            "keywords": distinct(self.keywords),
            "triples": list(self.triples),
            "entities": list(self.entities),
            "text": [
                text for same, text in self.texts.items() for _ in range(max(self.beside[same].values()))
            ],
            "group": self.group,
        }


def _comparable(cell: str) -> str:
    """Repeats of a cell that look alike are the same, even if one was pasted from elsewhere."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def has_triple_rows(table: Table) -> bool:
    return all(table.find(*names) is not None for names in TRIPLE_COLUMNS)


class TripleRows:
    """Gathers the rows of a table into examples: by the id column, or else by the text."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self._table, self._is_named = table, bool(options.id_column)
        self._parts = [table.require(*names) for names in TRIPLE_COLUMNS]
        self._columns = Columns(table, options, self._parts)
        self._columns.triples = None  # Here such a column can only number them, or spell them again.
        keys = [table.require(options.id_column)] if options.id_column else table.find_all(*ID_COLUMNS)
        if len(keys) > 1:
            names = " or ".join(repr(table.header[column]) for column in keys)
            raise UserError(
                f"{table.name}: the rows could be grouped by {names}; "
                "choose with `kg2text convert --id-column`"
            )
        self._has_id = bool(keys) and keys[0] not in self._columns.texts
        self._key = next(iter(keys or self._columns.texts), None)

    @property
    def is_one_graph(self) -> bool:
        return self._key is None

    def read(self) -> Iterator[ReaderOutput]:
        """A row whose id is empty, as under a merged cell, belongs to the example above it."""
        yield from self._columns.messages(self._key)
        examples: dict[str, _Example] = {}
        example, continued = None, 0
        for row in self._table.every_row():
            key = "" if self._key is None else row.cells[self._key]
            if key in MISSING and not self._has_id:
                key = ""
            if key or example is None:
                example = examples.setdefault(
                    _comparable(key), _Example(row.line, key if self._has_id else "")
                )
            elif not self.is_one_graph:
                continued += 1
            example.rows += 1
            try:
                self._add(example, row, has_key=bool(key) or self.is_one_graph)
            except UserError as error:  # The text describes this row too, so the whole example is bad.
                example.fault = example.fault or str(error)
        self._columns.refuse_if_ambiguous()
        if self._has_id and not self._is_named:
            self._refuse_row_numbers(list(examples.values()))
        by = "an id" if self._has_id else "a text"
        yield from [CountedMessage(f"rows without {by}, joined to the example above")] * continued
        for example in examples.values():
            if self._columns.texts and not (example.texts or example.fault):
                yield CountedMessage("examples without a text")
            place = self._table.place(example.line)
            yield Invalid(example.fault) if example.fault else Record(place, example.fields())

    def _add(self, example: _Example, row: Row | BadRow, has_key: bool) -> None:
        place = self._table.place
        if isinstance(row, BadRow):
            raise UserError(f"{place(row.line)}: {row.fault}")
        triple = tuple(row.cells[column] for column in self._parts)
        if any(triple) and not all(triple):
            empty = triple.index("")
            raise UserError(f"{place(row.line, self._parts[empty])}: the {TRIPLE_PARTS[empty]} is empty")
        fields = self._columns.read(row.line, row.cells)
        has_new_text = any(text and _comparable(text) not in example.texts for text in fields["text"])
        if not has_key and (example.rows == 1 or (has_new_text and any(triple))):
            raise UserError(f"{place(row.line, self._key)}: empty, so the row belongs to no example")
        if fields["group"] and example.group and _comparable(fields["group"]) != _comparable(example.group):
            raise UserError(
                f"{place(row.line, self._columns.group)}: an earlier row with this id has {example.group!r}"
            )
        example.add(triple, fields)

    def _refuse_row_numbers(self, examples: list[_Example]) -> None:
        """An id that only numbers the rows would give each triple the whole text."""
        shared = sum(bool(a.texts) and a.texts.keys() == b.texts.keys() for a, b in pairwise(examples))
        if all(example.rows == 1 for example in examples) and 5 * shared > len(examples):
            key, text = (self._table.header[at or 0] for at in (self._key, self._columns.texts[0]))
            raise UserError(
                f"{self._table.name}: each {key!r} has one row, yet {shared:,} rows repeat the text above; "
                f"run `kg2text convert` with --id-column {text!r} to join those, "
                f"or --id-column {key!r} not to"
            )
