"""CSV and TSV, streamed, as people save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from kg2text.errors import UserError
from kg2text.io.limits import LONGEST_RECORD, too_long
from kg2text.io.streams import format_suffix
from kg2text.io.table import HEAD_LINES, BadRow, NeededColumns, Row, Table, below_title, find_header

DELIMITERS = "\t,;|"
_BAD_QUOTES = 'a quoted cell does not end as it should; inside quotes, write " as ""'


def delimited_table(lines: Iterator[str], path: Path, layouts: Sequence[NeededColumns]) -> Table:
    """Finds the separator and the header of a table. With no layouts, the header is the first row."""
    # The module has one limit for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_RECORD))
    head = list(islice(lines, HEAD_LINES))
    found = _find_header(head, path, layouts)
    # Excel reads a first line such as "sep=;" as naming the separator.
    stated = re.fullmatch(rf'"?sep=([{DELIMITERS}])"?', head[0]) if head else None
    if found:
        line, delimiter = found
    elif stated:
        line, delimiter = 2, stated[1]
    else:
        line, delimiter = 1, _even_delimiter(head, path)
        if layouts:
            line, delimiter = _below_title(head, delimiter, path)
    title = [above for above in head[: line - 1] if above.strip(f'{DELIMITERS}" ')]
    remarks = [f"{path}: lines above the header skipped: {len(title)}"] if title else []
    rows = _rows(chain(head[line - 1 :], lines), delimiter, path, line)
    return Table(str(path), rows, has_header=bool(found) or not layouts, remarks=remarks)


def has_header(head: Sequence[str], path: Path, layouts: Sequence[NeededColumns]) -> bool:
    """Whether these first lines hold a header of two columns or more."""
    lines = [line.rstrip("\n") for line in head]
    return _find_header(lines, path, [needs for needs in layouts if len(needs) > 1]) is not None


def _find_header(head: list[str], path: Path, layouts: Sequence[NeededColumns]) -> tuple[int, str] | None:
    """Returns the header's line number and separator, or None if no line fits a layout."""
    usual = "," if format_suffix(path) == ".csv" else "\t"  # A single column shows no separator.
    found = {
        delimiter: find_header(_head_rows(head, delimiter, path), layouts)
        for delimiter in dict.fromkeys(usual + DELIMITERS)
    }
    best = max(found, key=lambda delimiter: (found[delimiter][0], -found[delimiter][1]))
    return (found[best][1], best) if found[best][0] else None


def _even_delimiter(head: list[str], path: Path) -> str:
    """Chooses the separator that cuts the first rows most evenly, for a table with no known header."""
    evenness, width = {}, {}
    for delimiter in DELIMITERS:
        widths = [len(row.cells) for row in _head_rows(head, delimiter, path)]
        if widths and widths[0] > 1:
            evenness[delimiter], width[delimiter] = widths.count(widths[0]), widths[0]
    best = [delimiter for delimiter in evenness if evenness[delimiter] == max(evenness.values())]
    if best[:2] != [",", ";"]:
        return best[0] if best else ","
    if width[","] == width[";"]:
        raise UserError(f"{path}: either commas or semicolons could part its cells; add a header row")
    return max(",;", key=width.__getitem__)  # As in: Paris;millions;2,1.


def _below_title(head: list[str], delimiter: str, path: Path) -> tuple[int, str]:
    """Returns the first line and the separator of a table that has no header but may have a title."""
    if all(sum(map(bool, row.cells)) == 1 for row in _head_rows(head, delimiter, path)[:1]):
        starts = (below_title(_head_rows(head, other, path)) for other in DELIMITERS)
        if line := min(filter(None, starts), default=0):
            return line, _even_delimiter(head[line - 1 :], path)
    return 1, delimiter


def _head_rows(head: list[str], delimiter: str, path: Path) -> list[Row]:
    """Ignores bad rows, since the head may end inside a cell. A real fault is met again later."""
    return [row for row in _rows(head, delimiter, path) if isinstance(row, Row)]


def _rows(lines: Iterable[str], delimiter: str, path: Path, number: int = 1) -> Iterator[Row | BadRow]:
    """Yields the rows that are not empty. `number` is the number of the first line.

    A stray quote makes the csv module join the following lines into one cell. So the lines that each row
    has `taken` are kept, and those of a badly quoted row are `returned`, to be read again as rows.
    """
    source = iter(lines)
    taken: list[str] = []
    returned: deque[str] = deque()
    size = 0

    def take() -> str | None:
        nonlocal size
        if size > LONGEST_RECORD:
            return None
        line = returned.popleft() if returned else next(source, None)
        if line is None:
            return None
        line += "\n"
        taken.append(line)
        size += len(line)
        return line

    def start() -> Iterator[list[str]]:
        return csv.reader(iter(take, None), delimiter=delimiter, skipinitialspace=True)

    reader, well_quoted = start(), _well_quoted(delimiter)
    while (cells := next(reader, None)) is not None:
        fault = ""
        runs_on = delimiter == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells)
        if runs_on or ('"' in taken[0] and not well_quoted.fullmatch("".join(taken))):
            if size > LONGEST_RECORD and delimiter != "\t":
                raise too_long(f"{path}, line {number}", "perhaps a quote is never closed")
            # Spreadsheets quote in TSV and most programs do not, so there a quote that opens nothing is text.
            cells = taken[0].split(delimiter)
            fault = "" if delimiter == "\t" else _BAD_QUOTES
            returned.extendleft(line[:-1] for line in reversed(taken[1:]))
            del taken[1:]
            reader = start()
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield BadRow(number, cells, fault) if fault else Row(number, cells)
        number, size = number + len(taken), 0
        taken.clear()


def _well_quoted(delimiter: str) -> re.Pattern[str]:
    """Matches a row that the csv module's strict mode accepts, or one with spaces after a closing quote."""
    separator = re.escape(delimiter)
    cell = rf' *+(?:"(?:[^"]++|"")*+"[^\S\n{separator}]*+|(?!")[^\n{separator}]*+)'
    return re.compile(rf"{cell}(?:{separator}{cell})*+\n")
