"""A table of synonyms."""

import os

from graphs.io.errors import InputError
from graphs.io.table import Note, log_note, open_table

COLUMNS = (("alias", "synonym", "keyword"), ("entity", "name", "preferred name", "term"))


def read_aliases(
    path: str | os.PathLike[str], encoding: str | None = None, note: Note = log_note
) -> list[tuple[str, str]]:
    """Pairs of an alias and an entity, from columns so named or from two columns with no header."""
    with open_table(path, encoding, needs=COLUMNS, note=note) as table:
        if not table.header and table.width != 2:
            raise InputError(f"{path}: expected the columns 'alias' and 'entity'; {table.describe()}")
        alias, entity = (table.require(*names) for names in COLUMNS) if table.header else (0, 1)
        pairs = []
        for line, cells in table:
            if not (cells[alias] and cells[entity]):
                raise InputError(f"{table.place(line)}: the {'entity' if cells[alias] else 'alias'} is empty")
            pairs.append((cells[alias], cells[entity]))
        return pairs
