"""Flat records as a table, so that a frame or a file of JSON rows is read as its CSV would be."""

import json
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kg2text.data.readers.base import Invalid, ReaderOutput, ReadOptions, Record
from kg2text.data.readers.tables import headers, missing_header, read_rows
from kg2text.io.table import BadRow, Row, Sheet, find_header


class RecordTable(Sheet):
    """A table whose header is the keys of some records. Messages name a row by the place of its record."""

    def __init__(self, records: Sequence[Record], name: str) -> None:
        self._records = records
        mappings = [record.fields for record in records if isinstance(record.fields, Mapping)]
        keys = list(dict.fromkeys(key for fields in mappings for key in fields))
        header = Row(0, [str(key).strip() for key in keys])
        rows = [_row(number, record.fields, keys) for number, record in enumerate(records, 1)]
        super().__init__(name, iter([header, *rows] if any(header.cells) else []), has_header=True)

    def position(self, line: int) -> str:
        return self._records[line - 1].place.removeprefix(f"{self.name}, ") if line else "the header"


def read_as_table(items: Sequence[ReaderOutput], origin: str, options: ReadOptions) -> Iterator[ReaderOutput]:
    table = RecordTable([item for item in items if isinstance(item, Record)], origin)
    if not find_header([Row(0, table.header)], headers(options))[0]:
        raise missing_header(table, options)
    yield from (item for item in items if isinstance(item, Invalid))
    yield from read_rows(table, options)


def _row(number: int, fields: Any, keys: list[Any]) -> Row | BadRow:
    if not isinstance(fields, Mapping):
        return BadRow(number, [], f"expected an object, got {reprlib.repr(fields)}")
    return Row(number, [_cell(fields.get(key)) for key in keys])


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return "" if value is None or (isinstance(value, float) and value != value) else str(value).strip()
