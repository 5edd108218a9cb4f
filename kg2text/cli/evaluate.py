"""`kg2text evaluate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.cli.output import write_records
from kg2text.cli.terminal import printable


def evaluate(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", help="JSON Lines, or one text per line.")],
    references: Annotated[Path, Option(metavar="DATA", help="The corpus with the reference texts.")],
    protocol: Annotated[
        str | None,
        Option(metavar="NAME", help="A benchmark's own scoring: webnlg2017 or webnlg2017-unicode."),
    ] = None,
    ter: Annotated[bool, Option("--ter", help="Add translation edit rate, which is slow.")] = False,
    json: Annotated[bool, Option("--json", help="Print JSON, with ROUGE precision and recall too.")] = False,
) -> None:
    """Score predictions with BLEU, chrF++ and ROUGE."""
    from kg2text import evaluation

    result = evaluation.evaluate(predictions, references, protocol, ter)
    if json:
        write_records([result], None)
    else:
        print_scores(result)


def print_scores(result: dict[str, Any]) -> None:
    """Prints what `evaluate` returned: a row for each group, then the signature."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    names = [name for name in result["scores"]["all"] if not name.endswith(("_precision", "_recall"))]
    table = Table("group", *(Column(name, justify="right") for name in names), box=None, pad_edge=False)
    for group, scores in result["scores"].items():
        table.add_row(Text(printable(group)), *(f"{scores[name]:.2f}" for name in names))
    Console(width=1000).print(table)  # At the terminal's width Rich would cut digits off.
    print(f"\n{result['signature']}", flush=True)
