"""Reading tables and graphs from files. Nothing here imports torch."""

from graphs.io.aliases import read_aliases
from graphs.io.errors import InputError
from graphs.io.facts import Fact, Label
from graphs.io.table import BadRow, Row, Table
from graphs.io.table_files import open_table, open_tables
from graphs.io.triples import read_facts

__all__ = [
    "BadRow",
    "Fact",
    "InputError",
    "Label",
    "Row",
    "Table",
    "open_table",
    "open_tables",
    "read_aliases",
    "read_facts",
]
