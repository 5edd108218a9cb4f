"""Excel workbooks, a row at a time."""

import gzip
import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from kg2text.errors import UserError
from kg2text.io.cell_text import cell_text
from kg2text.io.limits import LONGEST_RECORD, too_long
from kg2text.io.streams import open_bytes
from kg2text.io.table import HEAD_LINES, NeededColumns, Row, Sheet, Table, below_title, find_header
from kg2text.io.xml_parsing import XmlReader, blocks_of

SUFFIXES = (".xlsx", ".xlsm")
MOST_ROWS = 1 << 20  # Excel's own limit.
# Parts of a workbook are unpacked into memory. Those of real ones shrink by less than 30 times.
MOST_INFLATION = 200

_RANGE = re.compile(r"([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})")


@contextmanager
def workbook_tables(
    path: Path, layouts: Sequence[NeededColumns], sheets: Sequence[str]
) -> Iterator[list[Table]]:
    """Opens the named sheets; by default the visible ones with a header, or else the first with any cell."""
    from openpyxl import load_workbook

    with open_bytes(path) as file:
        with _refusing_damage(path):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked > max(LONGEST_RECORD, MOST_INFLATION * path.stat().st_size):
                raise UserError(f"{path}: unpacks to more than the limit of {MOST_INFLATION} times its size")
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        by_name = {sheet.title: sheet for sheet in book.worksheets}
        if unknown := [name for name in sheets if name not in by_name]:
            raise UserError(f"{path}: no sheet {unknown[0]!r}; it has {', '.join(map(repr, by_name))}")
        names = sheets or [name for name, sheet in by_name.items() if sheet.sheet_state == "visible"]
        tables = {name: table for name in names if (table := _table(by_name[name], path, layouts))}
        if not tables:
            raise UserError(f"{path}: the table is empty")
        if not sheets:
            chosen = [name for name in tables if tables[name].header and layouts] or list(tables)[:1]
            empty = [name for name in names if name not in tables]
            skipped = [name for name in by_name if name not in chosen and name not in empty]
            tables = {name: tables[name] for name in chosen}
            if skipped:
                remark = f"{path}: hidden sheets and sheets of other things skipped: {', '.join(skipped)}"
                tables[chosen[0]].remarks.append(remark)
        yield list(tables.values())


def _table(sheet: Any, path: Path, layouts: Sequence[NeededColumns]) -> Table | None:
    name = f"{path}, sheet {sheet.title!r}"
    remarks: list[str] = []
    rows = _rows(sheet, path, name, remarks)
    if not (head := list(islice(rows, HEAD_LINES))):
        return None
    found, line = find_header(head, layouts)
    if layouts and not found:
        line = below_title(head)
    if title := sum(row.line < line for row in head):
        remarks.append(f"{name}: rows above the header skipped: {title}")
    return Sheet(name, chain(head[title:], rows), has_header=bool(found) or not layouts, remarks=remarks)


def _rows(sheet: Any, path: Path, name: str, remarks: list[str]) -> Iterator[Row]:
    """Yields the rows that are not empty, and then adds to `remarks` how many cells were read specially.

    A cell that is merged downwards is in each of its rows.
    """
    survey = _Survey(name)
    with _refusing_damage(path), sheet._get_source() as source:
        for _ in survey.feed(blocks_of(source)):
            pass
    sheet.reset_dimensions()  # Some programs state a wrong size, at which openpyxl would stop.
    stored = filter(itemgetter(1), enumerate(_at_most(sheet.iter_rows(), name), 1))
    merged: dict[int, tuple[int, str]] = {}  # By column: the last row, and the text.
    kinds: Counter[str] = Counter()
    while True:
        with _refusing_damage(path):
            line, row = next(stored, (0, ()))
            cells = [_text(cell, kinds) for cell in row]
        if not row:
            break
        merged = {column: entry for column, entry in merged.items() if entry[0] >= line}
        for column, (_, text) in merged.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        merged |= {at: (last, cells[at]) for at, last in survey.merged.get(line, ()) if at < len(cells)}
        if sum(map(len, cells)) > LONGEST_RECORD:
            raise too_long(f"{name}, row {line}")
        if any(cells):
            yield Row(line, cells)
    for count, what in (
        (kinds["d"], "cells that Excel holds as dates or times, read as in 2024-03-01"),
        (kinds["e"], "cells with an error such as #N/A, read as empty"),
        (survey.uncomputed, "formulas without a value, read as empty (Excel adds it on saving)"),
    ):
        if count:
            remarks.append(f"{name}: {what}: {count:,}")


def _at_most(rows: Iterator[Any], name: str) -> Iterator[Any]:
    """openpyxl makes up every empty row before a stored one, however high its number."""
    yield from islice(rows, MOST_ROWS)
    if next(rows, None) is not None:
        raise UserError(f"{name}: has more than the {MOST_ROWS:,} rows that Excel allows")


def _text(cell: Any, kinds: Counter[str]) -> str:
    if cell.value is None:
        return ""
    kinds[cell.data_type] += 1
    if cell.data_type == "e":
        return ""
    return cell_text(cell.value, cell.number_format if cell.data_type == "n" and cell.has_style else "")


class _Survey(XmlReader):
    """Finds what openpyxl does not tell when it streams: merged cells, and formulas with no value."""

    def __init__(self, origin: str) -> None:
        from openpyxl.utils import column_index_from_string

        super().__init__(origin)
        self.merged: dict[int, list[tuple[int, int]]] = defaultdict(list)  # By first row: column, last row.
        self.uncomputed = 0
        self._column = column_index_from_string
        self._is_text = self._lacks_value = self._in_value = False

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        self._in_value = tag.endswith("}v")
        if tag.endswith("}c"):
            self._is_text, self._lacks_value = attributes.get("t") == "str", False
        elif tag.endswith("}f"):
            self._lacks_value = not self._is_text  # A formula may give the empty text.
        elif tag.endswith("}mergeCell") and (area := _RANGE.fullmatch(attributes.get("ref", ""))):
            self.merged[int(area[2])].append((self._column(area[1]) - 1, int(area[3])))

    def data(self, text: str) -> None:
        if self._in_value:
            self._lacks_value = False

    def closed(self, tag: str) -> bool:
        self._in_value = False
        if self._lacks_value and tag.endswith("}c"):
            self.uncomputed += 1
        return self.depth <= 2


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles that would be lost on saving.
            yield
    except (UserError, gzip.BadGzipFile):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part.
        reason = str(error.__cause__ or error)[:200] or type(error).__name__
        raise UserError(
            f"{path}: not an Excel workbook, or one that is damaged or has a password ({reason})"
        ) from None
