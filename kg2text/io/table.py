"""A table, wherever it comes from: rows under a header, with every cell as text."""

import logging
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile
from typing import NamedTuple, TypeAlias

from kg2text.errors import UserError
from kg2text.io.bad_records import BadRecords
from kg2text.io.column_names import column_key

logger = logging.getLogger(__name__)

NeededColumns: TypeAlias = Sequence[Sequence[str]]
"""For each column that a caller needs, the names that it may have."""

HEAD_LINES = 30  # A title may push the header down this far.


class Row(NamedTuple):
    """The line on which a row starts, from 1, and its stripped cells."""

    line: int
    cells: list[str]


class BadRow(NamedTuple):
    """A row that does not fit the table. Its cells are a guess."""

    line: int
    cells: list[str]
    fault: str


class Table:
    """Rows under a header. Iterate it once; each row has as many cells as the table has columns.

    Attributes:
        name: What messages call the table: its file, and its sheet if there is one.
        header: The column names as written. Empty if no row has the needed names: then every row is data.
        first: The header, or else the first row.
        width: The number of columns.
        remarks: What was skipped or changed in opening the table. These are logged only when its rows are
            read, because a file may be opened once just to see what it holds.
    """

    def __init__(
        self, name: str, rows: Iterator[Row | BadRow], has_header: bool, remarks: list[str] | None = None
    ) -> None:
        self.name = name
        self.remarks = [] if remarks is None else remarks
        if (first := next(rows, None)) is None:
            raise UserError(f"{name}: the table is empty")
        if isinstance(first, BadRow):
            raise UserError(f"{self.place(first.line)}: {first.fault}")
        self._first = first
        self.width = max(position for position, cell in enumerate(first.cells, 1) if cell)
        self.first = first.cells[: self.width]
        self.header = self.first if has_header else []
        self._keys = [column_key(cell) for cell in self.header]
        self._rows = rows if has_header else chain([first], rows)

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that the header has, whatever its case and spacing."""
        for key in map(column_key, names):
            if key and key in self._keys:
                column = self._keys.index(key)
                if self._keys.count(key) > 1:
                    place = self.place(self._first.line)
                    raise UserError(f"{place}: two columns are named {self.header[column]!r}")
                return column
        return None

    def find_all(self, *names: str) -> list[int]:
        """The columns with any of these names, from left to right."""
        return sorted({column for name in names if (column := self.find(name)) is not None})

    def require(self, *names: str) -> int:
        """The column of the first of these names that the header has. It is an error if it has none."""
        if (column := self.find(*names)) is not None:
            return column
        raise UserError(
            f"{self.name}: found no header with the column {' or '.join(map(repr, names))}; {self.describe()}"
        )

    def describe(self) -> str:
        """Quotes the header, or else the first row, for an error message."""
        shown = reprlib.Repr()
        shown.maxlist, shown.maxstring = 20, 60
        return f"{self.position(self._first.line)} has {shown.repr(self.first)[1:-1]}"

    def position(self, line: int) -> str:
        return f"line {line}"

    def place(self, line: int, column: int | None = None) -> str:
        field = f", field {self.header[column]!r}" if column is not None and self.header else ""
        return f"{self.name}, {self.position(line)}{field}"

    def __iter__(self) -> Iterator[Row]:
        return self.good_rows(BadRecords())

    def good_rows(self, bad: BadRecords) -> Iterator[Row]:
        """Yields the rows that fit the table, and hands the others to `bad`."""
        for row in self.every_row():
            if isinstance(row, BadRow):
                bad.add(f"{self.place(row.line)}: {row.fault}")
            else:
                yield row

    def every_row(self) -> Iterator[Row | BadRow]:
        """Yields good and bad rows alike, each cut or padded to the table's width."""
        self.log_remarks()
        width = self.width
        longest = repeated_headers = overhanging_rows = 0
        for row in self._rows:
            cells = row.cells
            longest = longest or max(len(cells), len(self._first.cells))
            if len(cells) != width:
                if isinstance(row, Row) and self._is_cut(cells, longest):
                    fault = (
                        f"{len(cells)} cells, but line {self._first.line} has {width}; "
                        "put a cell that holds the separator in double quotes"
                    )
                    row = BadRow(row.line, cells, fault)
                if isinstance(row, Row) and any(cells[width:]):
                    overhanging_rows += 1
                cells[:] = cells[:width] + [""] * (width - len(cells))
            if cells == self.header:  # Files joined with `cat` repeat it.
                repeated_headers += 1
            elif any(cells) or isinstance(row, BadRow):
                yield row
        self.log_remarks()  # A sheet has more to say once its last row is read.
        if repeated_headers:
            logger.info("%s: repeats of the header skipped: %d", self.name, repeated_headers)
        if overhanging_rows:
            logger.info(
                "%s: rows with ignored cells to the right of the table: %d", self.name, overhanging_rows
            )

    def log_remarks(self) -> None:
        """Logs each remark once."""
        for remark in self.remarks:
            logger.info("%s", remark)
        self.remarks.clear()

    def _is_cut(self, cells: list[str], longest: int) -> bool:
        """Whether a separator inside a cell has cut it. Further cells are padding if the table began so."""
        return len(cells) > longest or any(cells[len(self._first.cells) :])


class Sheet(Table):
    """A table whose cells need no separator, so that none can be cut."""

    def position(self, line: int) -> str:
        return f"row {line}"

    def _is_cut(self, cells: list[str], longest: int) -> bool:
        return False


def find_header(head: Iterable[Row], layouts: Sequence[NeededColumns]) -> tuple[int, int]:
    """Finds the first row that has all the columns of a layout, preferring the layout with the most columns.

    Returns:
        The number of columns in that layout, and the row's line number; or 0 and 0 if no row fits.
    """
    wanted = [[set(map(column_key, names)) for names in needs] for needs in layouts]
    best, sizes = (0, 0), set()
    for line, cells in head:
        keys, size = set(map(column_key, cells)), sum(map(bool, cells))
        met = max((len(needs) for needs in wanted if all(names & keys for names in needs)), default=0)
        # One known word, under rows as wide as its own, is data: paper 1, keyword, pain.
        if met > best[0] and not (met == 1 and size > 2 and size in sizes):
            best = met, line
        sizes.add(size)
    return best


def below_title(head: Iterable[Row]) -> int:
    """Returns the line on which rows of three cells start, if only rows of one cell are above it; else 0."""
    sizes = [(line, sum(map(bool, cells))) for line, cells in head]
    body = list(dropwhile(lambda row: row[1] == 1, sizes))
    return body[0][0] if 0 < len(body) < len(sizes) and body[0][1] == 3 else 0
