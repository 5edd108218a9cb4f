"""The columns that a table of examples may have, and what their cells hold."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from typing import Any

from kg2text.data.example import split_triple
from kg2text.data.readers.base import CountedMessage, IgnoredColumns, ReaderOutput, ReadOptions
from kg2text.data.readers.list_cells import as_list
from kg2text.data.readers.medline import mesh_heading
from kg2text.errors import UserError
from kg2text.io.column_names import column_key
from kg2text.io.table import Table

KEYWORD_COLUMNS = (
    *("keywords", "keyword", "author keywords", "index keywords"),
    *("mesh", "mesh terms", "mesh headings", "关键词", "关键字", "主题词"),
)
TRIPLES_COLUMNS = ("triples", "triple", "tripleset", "三元组")
ENTITY_COLUMNS = ("entities",)
TEXT_COLUMNS = ("abstract", "text", "摘要", "正文")
# These may mean something else, so they count only if there is none of the above, and the user is told.
OTHER_TEXT_COLUMNS = (
    *("texts", "reference", "sentence", "target text", "target", "description", "summary", "output"),
    *("文本", "句子"),
)
# What R, pandas, Excel, databases and Scopus write in place of an empty cell. As a name, NA may be meant.
MISSING = {"NA", "N/A", "n/a", "#N/A", "nan", "NaN", "NULL", "[No abstract available]"}

_NUMBERED_TEXT = re.compile(r"(?:text|reference|ref)[0-9]+")
_SEPARATOR = re.compile(r"[;；|]")
# These part keywords in some files, and stand inside them in others: "Analgesics, Opioid".
_COMMA = re.compile(r"[,，、]")


class Columns:
    """The columns of a table that hold an example's fields, whether a row is a document or a triple.

    Args:
        taken: The columns that hold something else, such as the parts of a triple.
    """

    def __init__(self, table: Table, options: ReadOptions, taken: Sequence[int] = ()) -> None:
        self._table, self._taken = table, taken
        self.keywords = [table.require(name) for name in options.keyword_columns]
        self.keywords = self.keywords or table.find_all(*KEYWORD_COLUMNS)
        self.triples, self.entities = table.find(*TRIPLES_COLUMNS), table.find(*ENTITY_COLUMNS)
        self.group, self._labels = table.find("group"), table.find("labels")
        self._is_guess = False
        self.texts = [table.require(options.text_column)] if options.text_column else self._text_columns()
        lists = [*self.keywords, *([] if self.entities is None else [self.entities])]
        self._splitters = {at: _Splitter(table.header[at], options.keyword_separator) for at in lists}

    def messages(self, *others: int | None) -> Iterator[ReaderOutput]:
        """Tells which columns are ignored, and if the text's was guessed. `others` are read elsewhere."""
        header = self._table.header
        labels = self._labels if self.triples is not None else None
        used = {*self._splitters, *self.texts, *self._taken, *others, self.triples, self.group, labels}
        if ignored := [name for column, name in enumerate(header) if name and column not in used]:
            yield IgnoredColumns(ignored)
        if self._is_guess:
            yield CountedMessage(f"tables whose text is read from the column {header[self.texts[0]]!r}")

    def read(self, line: int, cells: list[str]) -> dict[str, Any]:
        """The fields of one row, of which only `text` may hold empty strings."""
        fields: dict[str, Any] = {
            "keywords": [name for column in self.keywords for name in self._names(line, cells, column)],
            "entities": [] if self.entities is None else self._names(line, cells, self.entities),
            "triples": [] if self.triples is None else self._triples(line, cells, self.triples),
            "text": [text for column in self.texts for text in _texts(cells[column])],
            "group": None if self.group is None else cells[self.group],
        }
        if self._labels is not None and self.triples is not None and cells[self._labels]:
            labels = as_list(cells[self._labels])
            fields["labels"] = cells[self._labels] if labels is None else labels
        return fields

    def refuse_if_ambiguous(self) -> None:
        for splitter in self._splitters.values():
            splitter.refuse_if_ambiguous()

    def _text_columns(self) -> list[int]:
        table = self._table
        numbered = [at for at, name in enumerate(table.header) if _NUMBERED_TEXT.fullmatch(column_key(name))]
        if not (columns := table.find_all(*TEXT_COLUMNS)) and not numbered:
            columns = [column for column in table.find_all(*OTHER_TEXT_COLUMNS) if column not in self._taken]
            self._is_guess = bool(columns)
        if len(columns) > 1:
            names = " or ".join(repr(table.header[column]) for column in columns)
            raise UserError(
                f"{table.name}: the text could be in {names}; choose with `kg2text convert --text-column`"
            )
        return sorted(columns + numbered)

    def _names(self, line: int, cells: list[str], column: int) -> list[str]:
        names = self._splitters[column].split(cells[column], self._table.place(line, column))
        return [name for name in map(str.strip, names) if name]

    def _triples(self, line: int, cells: list[str], column: int) -> list[Any]:
        cell = cells[column]
        triples = as_list(cell)
        if isinstance(triples, list):
            return triples
        triples = []
        for text in filter(str.strip, cell.split("\n")):
            # A line that is one triple may have semicolons in its names.
            is_one_triple = len(split_triple(text)) == 3
            parts = [text.rstrip("; ")] if is_one_triple else filter(str.strip, re.split("[;；]|&&", text))
            for part in parts:
                triple = split_triple(part)
                if len(triple) != 3:
                    raise UserError(
                        f"{self._table.place(line, column)}: expected subject | relation | object, one on "
                        f"each line or parted by semicolons, or a JSON list; got {reprlib.repr(part)}"
                    )
                triples.append(triple)
        return triples


def _texts(cell: str) -> list[str]:
    texts = _strings(cell)
    return ["" if cell in MISSING else cell] if texts is None else texts


def _strings(cell: str) -> list[str] | None:
    items = as_list(cell)
    if isinstance(items, list) and all(item is None or isinstance(item, str) for item in items):
        return [item or "" for item in items]
    return None


class _Splitter:
    """Cuts the cells of one column. Commas are inside names, unless they seem to be its separator."""

    def __init__(self, column: str, separator: str | None) -> None:
        self._is_mesh, self._separator = column.lower().startswith("mesh"), separator
        self._separated = self._commas_only = 0
        self._first_comma: tuple[str, str] | None = None

    def split(self, cell: str, place: str) -> list[str]:
        names = self._cut(cell, place)
        return list(map(mesh_heading, names)) if self._is_mesh else names

    def _cut(self, cell: str, place: str) -> list[str]:
        if (names := _strings(cell)) is not None:
            return names
        if self._separator:
            return cell.split(self._separator)
        # Beside another separator, a line break only wraps the cell.
        names = _SEPARATOR.split(cell) if _SEPARATOR.search(cell) else cell.split("\n")
        if len(names) > 1:
            self._separated += 1
        elif comma := _COMMA.search(cell):
            self._commas_only += 1
            if not self._first_comma:
                self._first_comma = comma[0], f"{place}: {reprlib.repr(cell)}"
        return names

    def refuse_if_ambiguous(self) -> None:
        if self._first_comma and self._commas_only > self._separated:
            comma, where = self._first_comma
            raise UserError(
                f"{where} could be one keyword or several; run `kg2text convert` with "
                f"--keyword-separator '{comma}' for several, or --keyword-separator ';' for one"
            )
