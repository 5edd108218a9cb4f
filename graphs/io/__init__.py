"""Reading tables and the triples in them. Nothing here imports torch."""

from graphs.io.errors import InputError
from graphs.io.table import Row, Table, open_table

__all__ = ["InputError", "Row", "Table", "open_table"]
