"""Telling the layouts of a table apart."""

import logging
from collections.abc import Iterator
from pathlib import Path

from kg2text.data.readers import agenda, csl
from kg2text.data.readers.base import NotACorpus, ReaderOutput, ReadOptions, WholeGraph
from kg2text.data.readers.columns import ENTITY_COLUMNS, KEYWORD_COLUMNS, TEXT_COLUMNS, TRIPLES_COLUMNS
from kg2text.data.readers.documents import read_documents
from kg2text.data.readers.triple_rows import TripleRows, has_triple_rows
from kg2text.errors import UserError
from kg2text.io.column_names import TRIPLE_COLUMNS
from kg2text.io.table import NeededColumns, Table
from kg2text.io.table_files import open_tables
from kg2text.io.triple_tables import unnamed_columns

logger = logging.getLogger(__name__)


def headers(options: ReadOptions) -> list[NeededColumns]:
    """Lists the sets of columns that mark a row as the header."""
    inputs = options.keyword_columns or (*KEYWORD_COLUMNS, *TRIPLES_COLUMNS, *ENTITY_COLUMNS)
    text = [options.text_column] if options.text_column else TEXT_COLUMNS
    # Alone, "MeSH" is more likely a cell that names a source than the name of a column.
    alone = options.keyword_columns or [name for name in inputs if name != "mesh"]
    layouts: list[NeededColumns] = [TRIPLE_COLUMNS, [inputs, text], [alone]]
    if options.texts_alone:
        layouts.append([text])
    return layouts


def missing_header(table: Table, options: ReadOptions) -> NotACorpus:
    if options.texts_alone:
        return NotACorpus(
            f"{table.name}: found no header with the column {options.text_column or 'text'!r} "
            f"({table.describe()}); --text-column names another"
        )
    wanted = repr(options.keyword_columns[0]) if options.keyword_columns else "'keywords' or 'triples'"
    return NotACorpus(
        f"{table.name}: found no header with the column {wanted}, nor with subject, relation and object "
        f"({table.describe()}); `kg2text convert --keyword-column` names another"
    )


def read_table(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    needs, *others = headers(options)
    with open_tables(path, options.encoding, needs=needs, or_needs=others, sheets=options.sheets) as tables:
        graphs = [table for table in tables if _is_graph(table, options)]
        tables = [table for table in tables if table not in graphs]
        if not tables:
            raise WholeGraph(path)
        if len(tables) > 1 and not options.sheets:
            names = " and ".join(table.name.removeprefix(f"{path}, ") for table in tables)
            raise UserError(f"{path}: {names} hold examples; choose with `kg2text convert --sheet`")
        for table in graphs:
            table.log_remarks()
            logger.info("skipped %s: a graph, with no ids or texts", table.name)
        for table in tables:
            yield from read_rows(table, options) if table.header else _without_header(table, path, options)


def read_rows(table: Table, options: ReadOptions) -> Iterator[ReaderOutput]:
    """The examples of a table that has a header."""
    return TripleRows(table, options).read() if has_triple_rows(table) else read_documents(table, options)


def _without_header(table: Table, path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    if csl.is_csl(table.first):
        return csl.read_csl(table, path, options)
    if agenda.is_agenda_row(table.first):
        return agenda.read_agenda_table(table, path)
    raise missing_header(table, options)


def _is_graph(table: Table, options: ReadOptions) -> bool:
    if table.header:
        return has_triple_rows(table) and TripleRows(table, options).is_one_graph
    names_columns = options.text_column or options.keyword_columns or options.id_column or options.texts_alone
    return bool(unnamed_columns(table)) and not (names_columns or csl.is_csl(table.first))
