"""`kg2text evaluate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kg2text.cli import inputs, options
from kg2text.cli.check import known_names
from kg2text.cli.terminal import printable
from kg2text.io.output import write_records

ProtocolName = Annotated[
    str | None, Option(metavar="NAME", help="A benchmark's own scoring: webnlg2017 or webnlg2017-unicode.")
]


@options.reads_corpora("references")
def evaluate(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", help="JSON Lines, or one text per line.")],
    references: Annotated[Path, Option(metavar="DATA", help="The corpus with the reference texts.")],
    protocol: ProtocolName = None,
    ter: Annotated[bool, Option("--ter", help="Add translation edit rate, which is slow.")] = False,
    graph: inputs.Graph = None,
    mapping: inputs.Mappings = None,
    json: Annotated[bool, Option("--json", help="Print JSON, with precision and recall too.")] = False,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Score predictions with BLEU, chrF++, ROUGE and PARENT, and by their faithfulness to the input."""
    from kg2text import evaluation

    known = known_names(graph, mapping, encoding, skip_invalid)
    result = evaluation.evaluate(predictions, references, protocol, ter, known)
    if json:
        write_records([result], None)
    else:
        print_scores(result)


def print_scores(result: dict[str, Any]) -> None:
    """Prints what `evaluate` returned: scores, then faults, with a row for each group; then the signature."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from kg2text.faithfulness.checking import RATES

    shown = [name for name in result["scores"]["all"] if not name.endswith(("_precision", "_recall"))]
    for names in ([name for name in shown if name not in RATES], RATES):
        table = Table("group", *(Column(name, justify="right") for name in names), box=None, pad_edge=False)
        for group, scores in result["scores"].items():
            table.add_row(Text(printable(group)), *(f"{scores[name]:.2f}" for name in names))
        Console(width=1000).print(table)  # At the terminal's width Rich would cut digits off.
        print()
    print(result["signature"], flush=True)
