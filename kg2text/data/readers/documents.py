"""A table with one document in each row."""

import ast
import logging
import re
import reprlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

from graphs.io import Table
from kg2text.data.readers.medline import mesh_heading
from kg2text.data.readers.record import (
    Citation,
    Dropped,
    IgnoredColumns,
    Item,
    Options,
    Record,
    distinct,
    document,
)
from kg2text.errors import UserError

logger = logging.getLogger(__name__)

KEYWORD_COLUMNS = (
    *("keywords", "keyword", "author keywords", "index keywords"),
    *("mesh", "mesh terms", "mesh headings", "关键词", "关键字", "主题词"),
)
TEXT_COLUMNS = ("abstract", "text", "摘要", "正文")
PMID_COLUMNS = ("pmid", "pubmed id")

_SEPARATOR = re.compile(r"[;；|]")
# These part keywords in some files, and stand inside them in others: "Analgesics, Opioid".
_COMMA = re.compile(r"[,，、]")
# A column of numbers with gaps comes back from pandas as 123.0.
_PMID = re.compile(r"(?:PMID:?\s*)?(?P<number>[0-9]+)(?:\.0+)?|", re.IGNORECASE)
# What R, pandas, Excel, databases and Scopus write in place of an empty cell. As a keyword, NA may be meant.
_MISSING = {"NA", "N/A", "n/a", "#N/A", "nan", "NaN", "NULL", "[No abstract available]"}


def headers(options: Options) -> Iterator[list[Sequence[str]]]:
    """The columns by which to know the header, the surest first."""
    text = [options.text_column] if options.text_column else TEXT_COLUMNS
    yield [options.keyword_columns or KEYWORD_COLUMNS, text]
    # Alone, "MeSH" is more likely a cell that names a source than the name of a column.
    yield [options.keyword_columns or [name for name in KEYWORD_COLUMNS if name != "mesh"]]


def read_documents(table: Table, options: Options) -> Iterator[Item]:
    """Without a text column the rows are inputs alone, to generate from."""
    keyword_columns = _keyword_columns(table, options)
    text, pmid = _text_column(table, options), table.find(*PMID_COLUMNS)
    key, group = table.find("id"), table.find("group")
    used = {*keyword_columns, text, pmid, key, group}
    if ignored := [name for column, name in enumerate(table.header) if name and column not in used]:
        yield IgnoredColumns(ignored)
    if text is None:
        logger.warning(
            "%s: no text column, so no texts; `kg2text convert --text-column` names one", table.path
        )

    splitters = {column: _Splitter(table.header[column], options) for column in keyword_columns}
    for line, cells in table:
        place = table.place(line)
        keywords = [name for column in splitters for name in splitters[column].split(cells[column], place)]
        fields = {name: cells[at] for name, at in (("id", key), ("group", group)) if at is not None}
        cells = ["" if cell in _MISSING else cell for cell in cells]
        number = "" if pmid is None else _pmid(cells[pmid], f"{place}, field {table.header[pmid]!r}")
        if text is not None:
            yield document(place, keywords, cells[text], number, **fields)
        elif keywords := distinct(keywords):
            inputs = fields | {"keywords": keywords}
            yield Citation(place, inputs | {"id": number}) if number else Record(place, inputs)
        else:
            yield Dropped("without keywords")
    for splitter in splitters.values():
        splitter.refuse_if_ambiguous()


def _keyword_columns(table: Table, options: Options) -> list[int]:
    if options.keyword_columns:
        return [table.require(name) for name in options.keyword_columns]
    return sorted(column for name in KEYWORD_COLUMNS if (column := table.find(name)) is not None)


def _text_column(table: Table, options: Options) -> int | None:
    if options.text_column:
        return table.require(options.text_column)
    columns = [column for name in TEXT_COLUMNS if (column := table.find(name)) is not None]
    if len(columns) > 1:
        names = " or ".join(repr(table.header[column]) for column in columns)
        raise UserError(
            f"{table.path}: the text could be in {names}; choose with `kg2text convert --text-column`"
        )
    return next(iter(columns), None)


def _pmid(cell: str, place: str) -> str:
    if not (match := _PMID.fullmatch(cell)):
        raise UserError(f"{place}: expected a PMID, which is a whole number, got {reprlib.repr(cell)}")
    return match["number"] or ""


class _Splitter:
    """Cuts the cells of one column. Commas are inside keywords, unless they seem to be its separator."""

    def __init__(self, column: str, options: Options) -> None:
        self._column, self._separator = column, options.keyword_separator
        self._separated = self._commas_only = 0
        self._first_comma: tuple[str, str] | None = None

    def split(self, cell: str, place: str) -> list[str]:
        names = self._cut(cell, place)
        return list(map(mesh_heading, names)) if self._column.lower().startswith("mesh") else names

    def _cut(self, cell: str, place: str) -> list[str]:
        if self._separator:
            return cell.split(self._separator)
        if (names := _as_list(cell)) is not None:
            return names
        # Beside another separator, a line break only wraps the cell.
        names = _SEPARATOR.split(cell) if _SEPARATOR.search(cell) else cell.split("\n")
        if len(names) > 1:
            self._separated += 1
        elif comma := _COMMA.search(cell):
            self._commas_only += 1
            if not self._first_comma:
                self._first_comma = comma[0], f"{place}, field {self._column!r}: {reprlib.repr(cell)}"
        return names

    def refuse_if_ambiguous(self) -> None:
        if self._first_comma and self._commas_only > self._separated:
            comma, where = self._first_comma
            raise UserError(
                f"{where} could be one keyword or several; run `kg2text convert` with "
                f"--keyword-separator '{comma}' for several, or --keyword-separator ';' for one"
            )


def _as_list(cell: str) -> list[str] | None:
    """The names in `['a', 'b']`, which is how pandas saves a list."""
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            names = ast.literal_eval(cell)
            if isinstance(names, list) and all(isinstance(name, str) for name in names):
                return names
    return None
