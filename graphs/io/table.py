"""The one way to read a CSV or TSV table: streamed, as people save it, with every cell as text."""

import csv
import gzip
import logging
import os
import re
import reprlib
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO, TypeAlias

from graphs.io.errors import InputError

Note: TypeAlias = Callable[[str], None]
"""Is told, a line at a time, what was left out."""

Needs: TypeAlias = Sequence[Sequence[str]]

log_note: Note = logging.getLogger("graphs").info

DELIMITERS = "\t,;"
HEAD_LINES = 30  # A title may push the header down this far.

_UNDECODED = re.compile(r"[\0\udc80-\udcff]")  # UTF-16 read as UTF-8 has a NUL after each letter.


class Row(NamedTuple):
    """The line on which a row starts, from 1, and its stripped cells."""

    line: int
    cells: list[str]


class Table:
    """Rows under a header. Iterate it once; each row has as many cells as the table has columns.

    Attributes:
        header: The column names as written. Empty if no row has the needed names: then every row is data.
        first: The header, or else the first row.
        width: The number of columns.
    """

    def __init__(self, path: Path, rows: Iterator[Row], has_header: bool, note: Note = log_note) -> None:
        if (first := next(rows, None)) is None:
            raise InputError(f"{path}: the table is empty")
        self.path, self._first, self._note = path, first, note
        self.width = max(position for position, cell in enumerate(first.cells, 1) if cell)
        self.first = first.cells[: self.width]
        self.header = self.first if has_header else []
        self._rows = rows if has_header else chain([first], rows)

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that the header has, whatever its case and spacing."""
        header = [column_key(cell) for cell in self.header]
        for key in map(column_key, names):
            if header.count(key) > 1:
                name = self.header[header.index(key)]
                raise InputError(f"{self.place(self._first.line)}: two columns are named {name!r}")
            if key in header:
                return header.index(key)
        return None

    def require(self, *names: str) -> int:
        """As `find`, for a column that must be there."""
        if (column := self.find(*names)) is not None:
            return column
        raise InputError(
            f"{self.path}: found no header with the column {' or '.join(map(repr, names))}; {self.describe()}"
        )

    def describe(self) -> str:
        """The header, or the first row, for a message."""
        shown = reprlib.Repr()
        shown.maxlist, shown.maxstring = 20, 60
        return f"line {self._first.line} has {shown.repr(self.first)[1:-1]}"

    def place(self, line: int) -> str:
        return f"{self.path}, line {line}"

    def __iter__(self) -> Iterator[Row]:
        width, longest, headers = self.width, 0, 0
        for row in self._rows:
            cells = row.cells
            # Empty cells past the end are padding only if the table began so; else a cell was cut in two.
            longest = longest or max(len(cells), len(self._first.cells))
            if len(cells) != width:
                if len(cells) > longest or any(cells[width:]):
                    raise InputError(
                        f"{self.place(row.line)}: {len(cells)} cells, but line {self._first.line} has "
                        f"{width}; put a cell that holds the separator in double quotes"
                    )
                cells[:] = cells[:width] + [""] * (width - len(cells))
            if cells == self.header:  # Files joined with `cat`.
                headers += 1
            else:
                yield row
        if headers:
            self._note(f"{self.path}: repeats of the header skipped: {headers}")


@contextmanager
def open_table(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    *,
    needs: Needs = (),
    or_needs: Iterable[Needs] = (),
    note: Note = log_note,
) -> Iterator[Table]:
    """Opens a table whose cells are parted by tabs, commas or semicolons; a `.gz` file is unpacked.

        with open_table(path, needs=[("text", "abstract")]) as table:
            text = table.require("text", "abstract")
            texts = [cells[text] for line, cells in table]

    Args:
        encoding: UTF-8 by default.
        needs: For each column that the caller needs, the names that it may have. The header is the first
            row with all of them, which also settles the separator. With no needs it is the first row.
        or_needs: Other layouts that would do as well.
        note: Is told of a title above the header, and of a header that repeats.

    Raises:
        InputError: Also while the rows are read.
    """
    path = Path(path)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        # Undecodable bytes are let through to `_lines`, which knows their line.
        file = opener(path, "rt", encoding=encoding or "utf-8", errors="surrogateescape")
    except LookupError:
        raise InputError(f"--encoding: unknown text encoding {encoding!r}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    with file:
        lines = _lines(file, path, encoding or "UTF-8")
        head = list(islice(lines, HEAD_LINES))
        found = _find_header(head, path, [needs, *or_needs]) if needs else None
        start, delimiter = found or (0, _even_delimiter(head, path))
        if title := [line for line in head[:start] if line.strip(f'{DELIMITERS}" \n')]:
            note(f"{path}: lines above the header skipped: {len(title)}")
        rows = _rows(chain(head[start:], lines), delimiter, path, start + 1)
        yield Table(path, rows, bool(found) or not needs, note)


def column_key(name: str) -> str:
    """`Drug Name`, `DRUG_NAME` and `drugName` are one column."""
    return re.sub(r"[\s_-]+", "", name).casefold()


_ENCODING_ADVICE = (
    "save it as UTF-8, or name its encoding (such as cp1252, gb18030 or utf-16) "
    "with the --encoding of convert or link"
)


def _lines(file: TextIO, path: Path, encoding: str) -> Iterator[str]:
    advice = f"not {encoding} text; {_ENCODING_ADVICE}"
    try:
        for number, line in enumerate(file, 1):
            if _UNDECODED.search(line):
                raise InputError(f"{path}, line {number}: {advice}")
            yield line.removeprefix("\ufeff")  # Joined files keep a byte order mark at each join.
    except UnicodeError:
        raise InputError(f"{path}: {advice}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a whole gzip file ({error})") from None


def _find_header(head: list[str], path: Path, layouts: Sequence[Needs]) -> tuple[int, str] | None:
    """The position of the header among the first lines, and its separator."""
    wanted = [[set(map(column_key, names)) for names in needs] for needs in layouts]
    usual = "\t" if ".tsv" in path.name.lower() else ","  # A single column shows no separator.
    for start in range(len(head)):
        for delimiter in dict.fromkeys(usual + DELIMITERS):
            with suppress(InputError):
                row = next(_rows(head[start:], delimiter, path), Row(0, []))
                keys = set(map(column_key, row.cells))
                if row.line == 1 and any(all(names & keys for names in needs) for needs in wanted):
                    return start, delimiter
    return None


def _even_delimiter(head: list[str], path: Path) -> str:
    """With no known name to go by: the separator that cuts the first rows most evenly."""
    evenness = {}
    for delimiter in DELIMITERS:
        widths = []
        with suppress(InputError):  # The head may end inside a cell. A real fault is met again later.
            for row in _rows(head, delimiter, path):
                widths.append(len(row.cells))
        if widths and widths[0] > 1:
            evenness[delimiter] = widths.count(widths[0])
    best = [delimiter for delimiter in evenness if evenness[delimiter] == max(evenness.values())]
    if best == [",", ";"]:
        raise InputError(f"{path}: either commas or semicolons could part its cells; add a header row")
    return best[0] if best else ","


def _rows(lines: Iterable[str], delimiter: str, path: Path, number: int = 1) -> Iterator[Row]:
    """The rows that are not empty. `number` is that of the first line."""
    source = iter(lines)
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str | None:
        if (line := returned.popleft() if returned else next(source, None)) is not None:
            taken.append(line)
        return line

    def start() -> Iterator[list[str]]:
        return csv.reader(iter(take, None), delimiter=delimiter, skipinitialspace=True, strict=True)

    reader = start()
    while True:
        try:
            if (cells := next(reader, None)) is None:
                return
            unquoted = delimiter == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells)
        except csv.Error as error:
            if delimiter != "\t":
                raise InputError(
                    f"{path}, line {number}: a quoted cell does not end as it should ({error}); "
                    'inside quotes, write " as ""'
                ) from None
            unquoted = True
        if unquoted or cells is None:
            # Spreadsheets quote in TSV and most programs do not, so a quote that opens nothing is text.
            cells = taken[0].split("\t")
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = start()
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(number, cells)
        number += len(taken)
        taken.clear()
