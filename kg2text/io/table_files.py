"""The one way to open a table: CSV, TSV or an Excel workbook."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from kg2text.errors import UserError
from kg2text.io import workbook
from kg2text.io.delimited import delimited_table
from kg2text.io.streams import format_suffix, join_lines, stream_pieces
from kg2text.io.table import NeededColumns, Table

SUFFIXES = (".csv", ".tsv", ".tab", *workbook.SUFFIXES)
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")


@contextmanager
def open_tables(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    *,
    needs: NeededColumns = (),
    or_needs: Iterable[NeededColumns] = (),
    sheets: Sequence[str] = (),
) -> Iterator[list[Table]]:
    """Opens the table of a text file, or those of a workbook's sheets. A `.gz` file is unpacked.

    Args:
        encoding: The encoding of a text file without a byte order mark; UTF-8 by default.
        needs: For each column that the caller needs, the names that it may have. The header is the first
            row with all of them, which also settles the separator. With no needs it is the first row.
        or_needs: Other layouts that would do as well. The one with the most columns wins.
        sheets: The sheets of a workbook to read; by default the visible ones with a header, or the first.

    Raises:
        UserError: The file is no table, or is damaged. Reading the rows may raise this too.
    """
    path = Path(path)
    layouts = [needs, *or_needs] if needs else []
    if (suffix := format_suffix(path)) in OTHER_SPREADSHEETS:
        raise UserError(f"{path}: {suffix} is not read; save it as .xlsx or .csv")
    if suffix in workbook.SUFFIXES:
        with workbook.workbook_tables(path, layouts, sheets) as tables:
            yield tables
    else:
        with closing(stream_pieces(path, encoding)) as pieces:
            yield [delimited_table(join_lines(pieces, path), path, layouts)]


@contextmanager
def open_table(
    path: str | os.PathLike[str], encoding: str | None = None, *, needs: NeededColumns = ()
) -> Iterator[Table]:
    """Opens a file that holds one table. The arguments are those of `open_tables`.

    Example:
        with open_table(path, needs=[("text", "abstract")]) as table:
            text = table.require("text", "abstract")
            texts = [cells[text] for line, cells in table]
    """
    with open_tables(path, encoding, needs=needs) as tables:
        if len(tables) > 1:
            raise UserError(f"{path}: {len(tables)} sheets hold such a table; save one of them by itself")
        yield tables[0]
