"""`kg2text stats`."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from typer import Option

from kg2text.cli import options
from kg2text.cli.terminal import printable
from kg2text.io.output import write_records


@options.reads_corpora("data")
def stats(data: options.Data, json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """Summarise a corpus."""
    from kg2text.data.readers import read_examples
    from kg2text.data.statistics import corpus_statistics

    result = corpus_statistics(read_examples(data))
    if json:
        write_records([result], None)
        return
    totals = [
        (name, result[name]) for name in ("examples", "texts", "examples_without_text", "lone_entities")
    ]
    totals += [(f"distinct {name}", count) for name, count in result["distinct"].items()]
    if (share := result["names_in_text"]) is not None:
        totals.append(("names in text", f"{share:.1%}"))
    _print_table(("corpus", "total"), [(name.replace("_", " "), value) for name, value in totals])
    spreads = [(name.replace("_", " "), *s.values()) for name, s in result["per_example"].items() if s]
    for header, rows in (
        (("per example", "min", "median", "max"), spreads),
        (("group", "examples"), result["groups"].items()),
        (("relation", "triples"), result["top_relations"].items()),
    ):
        if rows:
            print()
            _print_table(header, rows)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        header[0], *(Column(name, justify="right") for name in header[1:]), box=None, pad_edge=False
    )
    for name, *values in rows:
        table.add_row(Text(printable(name)), *map(str, values))
    Console(width=1000).print(table)  # At the terminal's width Rich would cut digits off.
