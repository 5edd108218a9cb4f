"""A table with one document in each row."""

import logging
import re
import reprlib
from collections.abc import Iterator

from kg2text.data.readers.base import (
    Citation,
    Dropped,
    Invalid,
    ReaderOutput,
    ReadOptions,
    Record,
    distinct,
    or_invalid,
)
from kg2text.data.readers.columns import MISSING, Columns
from kg2text.errors import UserError
from kg2text.io.table import BadRow, Row, Table

logger = logging.getLogger(__name__)

ID_COLUMNS = ("id", "example id", "document id", "doc id")
PMID_COLUMNS = ("pmid", "pubmed id")
# A column of numbers with gaps comes back from pandas as 123.0.
_PMID = re.compile(r"(?:PMID:?\s*)?(?P<number>[0-9]+)(?:\.0+)?|", re.IGNORECASE)


def read_documents(table: Table, options: ReadOptions) -> Iterator[ReaderOutput]:
    """Reads each row as an example. Without a text column, these are inputs to generate from."""
    columns = Columns(table, options)
    key = table.require(options.id_column) if options.id_column else table.find(*ID_COLUMNS)
    pmid = None if options.id_column else table.find(*PMID_COLUMNS)
    yield from columns.messages(key, pmid)
    if not columns.texts:
        logger.warning(
            "%s: no text column, so no texts; `kg2text convert --text-column` names one", table.name
        )
    for row in table.every_row():
        if isinstance(row, BadRow):
            yield Invalid(f"{table.place(row.line)}: {row.fault}")
        else:
            yield from or_invalid(_document(table, row, columns, key, pmid))
    columns.refuse_if_ambiguous()


def _document(
    table: Table, row: Row, columns: Columns, key: int | None, pmid: int | None
) -> Iterator[ReaderOutput]:
    line, cells = row
    fields = columns.read(line, cells)
    fields["keywords"] = distinct(fields["keywords"])
    number = "" if pmid is None else _pmid(cells[pmid], table.place(line, pmid))
    fields["id"] = number or (None if key is None else cells[key])
    record = (Citation if number else Record)(table.place(line), fields)
    # Collections of abstracts always hold some that lack a text or keywords, so those are no error.
    is_abstract = columns.triples is None and columns.entities is None
    if is_abstract and columns.texts and not any(map(str.strip, fields["text"])):
        yield Dropped("without text")
    elif is_abstract and not fields["keywords"]:
        yield Dropped("without keywords", record)
    else:
        yield record


def _pmid(cell: str, place: str) -> str:
    if not (match := _PMID.fullmatch("" if cell in MISSING else cell)):
        raise UserError(f"{place}: expected a PMID, which is a whole number, got {reprlib.repr(cell)}")
    return match["number"] or ""
