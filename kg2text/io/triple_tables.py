"""A table with one triple in each row."""

import logging
from collections.abc import Iterator, Sequence

from kg2text.errors import UserError
from kg2text.io.bad_records import BadRecords
from kg2text.io.column_names import OBJECT, RELATION, SUBJECT, TRIPLE_COLUMNS, TRIPLE_PARTS, column_key
from kg2text.io.table import Table

logger = logging.getLogger(__name__)

# A table with one of these columns holds documents, not a graph.
_OF_DOCUMENTS = ("id", "keywords", "abstract", "text", "关键词")
# What pandas, R and Excel write above columns that have no names.
_MADE_UP_NAMES = (("0", "1", "2"), ("v1", "v2", "v3"), ("column1", "column2", "column3"))


def plain_triples(table: Table, bad: BadRecords) -> Iterator[tuple[str, str, str]]:
    """Yields each row's subject, relation and object: from columns so named, or from the only three."""
    rows = table.good_rows(bad)
    if table.header:
        columns = [table.require(*names) for names in TRIPLE_COLUMNS]
    elif columns := unnamed_columns(table):
        if _are_column_names(table.first[-3:]):
            next(rows)
        else:
            logger.info(
                "%s: no header, so read as subject, relation, object; %s", table.name, table.describe()
            )
    else:
        raise UserError(
            f"{table.name}: expected the columns subject, relation and object, or a --mapping that names its "
            f"own; {table.describe()}"
        )
    first, second, third = columns
    for line, cells in rows:
        triple = cells[first], cells[second], cells[third]
        if all(triple):
            yield triple
        else:
            bad.add(f"{table.place(line)}: the {TRIPLE_PARTS[triple.index('')]} is empty")


def unnamed_columns(table: Table) -> list[int]:
    """The three columns of a table with no known header, unless its first row suggests another layout."""
    if table.width < 3 or any(table.first[:-3]):  # A spreadsheet may leave a margin on the left.
        return []
    cells = table.first[-3:]
    other_layout = (
        _is_one_of(cells[0], RELATION)
        or _is_one_of(cells[2].rpartition("_")[2], (*RELATION, "type", "label"))  # As in display_relation.
        or _is_one_of(cells[2], (*RELATION, *_OF_DOCUMENTS))
        or any(_is_one_of(cell, _OF_DOCUMENTS) for cell in cells[:2])
        or (_is_one_of(cells[0], SUBJECT) and _is_one_of(cells[1], OBJECT))
    )
    return [] if other_layout else list(range(table.width - 3, table.width))


def _are_column_names(cells: Sequence[str]) -> bool:
    return (
        _is_one_of(cells[1], RELATION)  # As in: drug, relation, disease.
        or (_is_one_of(cells[0], SUBJECT) and _is_one_of(cells[2], OBJECT))  # As in: from, type, to.
        or tuple(map(column_key, cells)) in _MADE_UP_NAMES
    )


def _is_one_of(cell: str, names: Sequence[str]) -> bool:
    # One letter is as likely a name: vitamin, has symbol, P.
    return len(cell) > 1 and column_key(cell) in map(column_key, names)
