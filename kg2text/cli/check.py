"""`kg2text check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kg2text.cli import options
from kg2text.cli.inputs import Graph, Mappings
from kg2text.cli.terminal import print_lines
from kg2text.errors import UserError
from kg2text.io.output import write_records

if TYPE_CHECKING:
    from kg2text.faithfulness.checking import Checked

MOST_TRIPLES = 8  # Larger inputs share the summary's last figure.


@options.reads_corpora("inputs")
def check(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", help="JSON Lines, or one text per line.")],
    inputs: Annotated[Path, Option(metavar="DATA", help="The corpus that the texts were written from.")],
    graph: Graph = None,
    mapping: Mappings = None,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for every text.")] = False,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Find numbers and names that the input does not support, missing entities, and repetition.

    A name is known if it is an entity or keyword of DATA, or with --graph an entity of that graph.
    Relations and negations are not checked, and this is no clinical validation.
    """
    from kg2text.data.readers import read_examples
    from kg2text.data.readers.predictions import aligned_texts
    from kg2text.faithfulness.checking import Checked

    examples = read_examples(inputs)
    known = known_names(graph, mapping, encoding, skip_invalid)
    checked = Checked(aligned_texts(predictions, examples), examples, known)
    if json:
        write_records(checked.records(), None)
    else:
        _print_findings(checked)
        _print_summary(checked)


def known_names(
    graph: list[Path] | None, mapping: list[str] | None, encoding: str | None, skip_invalid: bool
) -> list[str] | None:
    """The entities of --graph, if it was given."""
    if not graph:
        if mapping:
            raise UserError("--mapping tells how to read --graph, and there is none")
        return None
    from kg2text.linking import load_graph

    index = load_graph(graph, mapping or (), encoding=encoding, skip_invalid=skip_invalid)
    return [index.label(key) for key in index.entities]


def _print_findings(checked: "Checked") -> None:
    for example, text, findings in zip(checked.examples, checked.texts, checked.findings, strict=True):
        if findings:
            lines = [f"{example.id}: {text}"]
            for kind, found in findings.to_dict().items():
                lines += [f"  {kind.replace('_', ' ')}: {'; '.join(found)}"] if found else []
            print_lines([*lines, ""])


def _print_summary(checked: "Checked") -> None:
    print(f"{sum(map(bool, checked.findings))} of {len(checked.findings)} texts have findings")
    for kind in checked.findings[0].to_dict():
        print(f"  {kind.replace('_', ' ')}: {sum(bool(getattr(found, kind)) for found in checked.findings)}")
    sizes: dict[int, list[int]] = {}
    for row, example in enumerate(checked.examples):
        sizes.setdefault(min(len(set(example.triples)), MOST_TRIPLES), []).append(row)
    shares = [
        f"{size}{'+' * (size == MOST_TRIPLES)}: {checked.scores(sizes[size])['missing_entities']:.1f}%"
        for size in sorted(sizes)
        if size
    ]
    if len(shares) > 1:
        print(f"entities missing, by the number of triples: {', '.join(shares)}")
    print(end="", flush=True)  # A closed pipe shows here, not while Python exits.
