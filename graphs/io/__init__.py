"""Reading tables and the triples in them. Nothing here imports torch."""

from graphs.io.aliases import read_aliases
from graphs.io.errors import InputError
from graphs.io.table import Row, Table, open_table
from graphs.io.triples import Fact, read_facts

__all__ = ["Fact", "InputError", "Row", "Table", "open_table", "read_aliases", "read_facts"]
