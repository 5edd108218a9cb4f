"""Printing results as aligned tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from kg2text.text.printing import printable


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Prints rows that each hold a name and then numbers, which are aligned to the right."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    number_columns = [Column(name, justify="right") for name in header[1:]]
    table = Table(header[0], *number_columns, box=None, pad_edge=False)
    for name, *values in rows:
        table.add_row(Text(printable(name)), *map(str, values))
    Console(width=1000).print(table)  # At the terminal's width Rich would cut digits off.


def print_scores(result: dict[str, Any]) -> None:
    """Prints what `evaluate` returned: a table of scores, one of the rates of findings, and the signature."""
    from kg2text.faithfulness.checking import RATES

    by_group = result["scores"]
    metrics = [
        name for name in by_group["all"] if name not in RATES and not name.endswith(("_precision", "_recall"))
    ]
    for names in (metrics, RATES):
        rows = [(group, *(f"{scores[name]:.2f}" for name in names)) for group, scores in by_group.items()]
        print_table(("group", *names), rows)
        print()
    print(result["signature"], flush=True)
