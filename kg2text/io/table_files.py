"""The one way to open a table: CSV, TSV or an Excel workbook."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from kg2text.errors import UserError
from kg2text.io import workbook
from kg2text.io.delimited import delimited_table
from kg2text.io.notes import Note, log_note
from kg2text.io.streams import format_suffix, join_lines, stream_pieces
from kg2text.io.table import Needs, Table

SUFFIXES = (".csv", ".tsv", ".tab", *workbook.SUFFIXES)
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")


@contextmanager
def open_tables(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    *,
    needs: Needs = (),
    or_needs: Iterable[Needs] = (),
    sheets: Sequence[str] = (),
    note: Note = log_note,
) -> Iterator[list[Table]]:
    """The table of a text file, or those of a workbook's sheets. A `.gz` file is unpacked.

    Args:
        encoding: Of a text file without a byte order mark; UTF-8 by default.
        needs: For each column that the caller needs, the names that it may have. The header is the first
            row with all of them, which also settles the separator. With no needs it is the first row.
        or_needs: Other layouts that would do as well. The one with the most columns wins.
        sheets: Of a workbook. By default the visible ones with a header, or else the first.
        note: Is told of what is skipped, such as a title above the header.

    Raises:
        UserError: Also while the rows are read.
    """
    path = Path(path)
    layouts = [needs, *or_needs] if needs else []
    if (suffix := format_suffix(path)) in OTHER_SPREADSHEETS:
        raise UserError(f"{path}: {suffix} is not read; save it as .xlsx or .csv")
    if suffix in workbook.SUFFIXES:
        with workbook.workbook_tables(path, layouts, sheets, note) as tables:
            yield tables
    else:
        with closing(stream_pieces(path, encoding)) as pieces:
            yield [delimited_table(join_lines(pieces, path), path, layouts, note)]


@contextmanager
def open_table(
    path: str | os.PathLike[str], encoding: str | None = None, *, needs: Needs = (), note: Note = log_note
) -> Iterator[Table]:
    """As `open_tables`, for a file with one table.

    with open_table(path, needs=[("text", "abstract")]) as table:
        text = table.require("text", "abstract")
        texts = [cells[text] for line, cells in table]
    """
    with open_tables(path, encoding, needs=needs, note=note) as tables:
        if len(tables) > 1:
            raise UserError(f"{path}: {len(tables)} sheets hold such a table; save one of them by itself")
        yield tables[0]
