"""`kg2text report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli import options
from kg2text.cli.inputs import graph_files, known_names
from kg2text.errors import UserError
from kg2text.io.output import check_output, opened


def report(
    sources: Annotated[
        list[Path],
        Argument(metavar="[RUN] [PREDICTIONS]", help="A run's folder, a file of generated texts, or both."),
    ],
    inputs: Annotated[
        Path | None,
        Option(
            "--inputs", "--references", metavar="DATA", help="The corpus that the texts were written from."
        ),
    ] = None,
    protocol: options.Protocol = None,
    graph: options.Graph = None,
    mapping: options.Mappings = None,
    out: options.Out = None,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Write an HTML page about a run or its texts.

    The page shows scores, loss curves, and each graph beside its text, worst first.
    """
    for path in sources:
        if not path.exists():
            raise UserError(f"{path}: no such file or folder")
    runs = [path for path in sources if path.is_dir()]
    texts = [path for path in sources if not path.is_dir()]
    if len(runs) > 1 or len(texts) > 1:
        raise UserError("give at most one run folder and one file of predictions")
    if texts and not inputs:
        raise UserError("give --inputs DATA, the corpus that the predictions were written from")
    if not texts and (inputs or protocol or graph):
        raise UserError("--inputs, --protocol and --graph are for predictions, and there are none")
    # The page may lie in the run's folder, but not in the place of one of its files.
    in_run = [path for run in runs for path in run.iterdir() if path.is_file() and path.suffix != ".html"]
    check_output(out, [*in_run, *texts, *([inputs] if inputs else []), *graph_files(graph, mapping, None)])

    from kg2text.data.readers import read_examples
    from kg2text.visual.report import html_report

    run = runs[0] if runs else None
    predictions = texts[0] if texts else None
    examples = read_examples(inputs, encoding, skip_invalid=skip_invalid) if inputs else None
    known = known_names(graph, mapping, encoding, skip_invalid)
    page = html_report(predictions, examples, run, protocol, known, encoding=encoding)
    with opened(out) as file:
        file.write(page)
