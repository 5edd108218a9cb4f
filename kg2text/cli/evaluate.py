"""`kg2text evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.cli.inputs import known_names
from kg2text.cli.tables import print_scores
from kg2text.io.output import write_records


def evaluate(
    predictions: options.Predictions,
    references: Annotated[Path, Option(metavar="DATA", help="The corpus with the reference texts.")],
    protocol: options.Protocol = None,
    ter: Annotated[bool, Option("--ter", help="Add translation edit rate, which is slow.")] = False,
    graph: options.Graph = None,
    mapping: options.Mappings = None,
    json: Annotated[bool, Option("--json", help="Print JSON, with precision and recall too.")] = False,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Score generated texts against references and inputs.

    The scores are BLEU, chrF++, ROUGE, PARENT, and the rates of what check finds. With --graph, a text may
    not add any entity of that graph.
    """
    from kg2text import evaluation
    from kg2text.data.readers import read_examples

    examples = read_examples(references, encoding, skip_invalid=skip_invalid)
    known = known_names(graph, mapping, encoding, skip_invalid)
    result = evaluation.evaluate(predictions, examples, protocol, ter, known, encoding=encoding)
    if json:
        write_records([result], None)
    else:
        print_scores(result)
