"""`kg2text check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kg2text.cli import options
from kg2text.cli.inputs import known_names
from kg2text.cli.terminal import print_lines
from kg2text.io.output import write_records

if TYPE_CHECKING:
    from kg2text.faithfulness.checking import Checked

MOST_TRIPLES = 8  # The summary counts inputs of this size and above together.


def check(
    predictions: options.Predictions,
    inputs: Annotated[Path, Option(metavar="DATA", help="The corpus that the texts were written from.")],
    graph: options.Graph = None,
    mapping: options.Mappings = None,
    json: Annotated[bool, Option("--json", help="Print a line of JSON for every text.")] = False,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Check generated texts against their inputs.

    It finds numbers and names that the input does not support, missing entities, and repetition.
    A name is known if it is an entity or keyword of DATA, or with --graph an entity of that graph.
    Relations and negations are not checked, and this is no clinical validation.
    """
    from kg2text.data.readers import read_examples
    from kg2text.data.readers.predictions import aligned_texts
    from kg2text.faithfulness.checking import Checked

    examples = read_examples(inputs, encoding, skip_invalid=skip_invalid)
    known = known_names(graph, mapping, encoding, skip_invalid)
    checked = Checked(aligned_texts(predictions, examples, encoding), examples, known)
    if json:
        write_records(checked.records(), None)
    else:
        _print_findings(checked)
        _print_summary(checked)


def _print_findings(checked: "Checked") -> None:
    for example, text, findings in zip(checked.examples, checked.texts, checked.findings, strict=True):
        if findings:
            lines = [f"{example.id}: {text}"]
            for kind, found in findings.to_dict().items():
                if found:
                    lines.append(f"  {kind.replace('_', ' ')}: {'; '.join(found)}")
            print_lines([*lines, ""])


def _print_summary(checked: "Checked") -> None:
    print(f"{sum(map(bool, checked.findings))} of {len(checked.findings)} texts have findings")
    for kind in checked.findings[0].to_dict():
        count = sum(bool(getattr(found, kind)) for found in checked.findings)
        print(f"  {kind.replace('_', ' ')}: {count}")
    rows_by_size: dict[int, list[int]] = {}
    for row, example in enumerate(checked.examples):
        if example.triples:
            rows_by_size.setdefault(min(len(example.graph.triples), MOST_TRIPLES), []).append(row)
    shares = []
    for size, rows in sorted(rows_by_size.items()):
        label = f"{size}+" if size == MOST_TRIPLES else str(size)
        shares.append(f"{label}: {checked.scores(rows)['missing_entities']:.1f}%")
    if len(shares) > 1:
        print(f"entities missing, by the number of triples: {', '.join(shares)}")
    print(end="", flush=True)  # A closed pipe shows here, not while Python exits.
