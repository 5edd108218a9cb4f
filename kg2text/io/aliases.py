"""A table of synonyms."""

import os

from kg2text.errors import UserError
from kg2text.io.bad_records import BadRecords
from kg2text.io.table_files import open_tables

COLUMNS = (("alias", "synonym", "keyword"), ("entity", "name", "preferred name", "term"))


def read_aliases(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    bad: BadRecords | None = None,
) -> list[tuple[str, str]]:
    """Reads pairs of an alias and an entity, from columns of those names or two columns with no header."""
    bad = bad or BadRecords()
    pairs = []
    with open_tables(path, encoding, needs=COLUMNS) as tables:
        for table in tables:
            if not table.header and table.width != 2:
                raise UserError(
                    f"{table.name}: expected the columns 'alias' and 'entity'; {table.describe()}"
                )
            alias, entity = (table.require(*names) for names in COLUMNS) if table.header else (0, 1)
            for line, cells in table.good_rows(bad):
                if cells[alias] and cells[entity]:
                    pairs.append((cells[alias], cells[entity]))
                else:
                    bad.add(f"{table.place(line)}: the {'entity' if cells[alias] else 'alias'} is empty")
    return pairs
