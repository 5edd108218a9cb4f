"""`kg2text draw`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import inputs, options
from kg2text.cli.terminal import say
from kg2text.errors import UserError
from kg2text.io.output import check_output


@options.reads_corpora("data")
def draw(
    out: Annotated[Path, Option(metavar="FILE", help="A .png or .svg file.")],
    data: inputs.Data = None,
    example_id: Annotated[
        str | None, Option("--id", metavar="ID", help="By default the first example.")
    ] = None,
    triple: inputs.Triples = None,
    keyword: inputs.Keywords = None,
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Draw this run's graph and attention.")
    ] = None,
    block: Annotated[
        int | None, Option(metavar="N", help="The encoder block, from 1; by default the last.")
    ] = None,
    layer: options.Layer = None,
    transform: options.Transform = None,
) -> None:
    """Draw an example's graph beside its Levi graph."""
    if run is None and (block, layer, transform) != (None, None, None):
        raise UserError("--block, --layer and --transform need --run")
    examples = inputs.read_inputs(data, triple, keyword)
    example = next((example for example in examples if example_id in (None, example.id)), None)
    if example is None:
        raise UserError(f"no example has the id {example_id!r}; the first has {examples[0].id!r}")

    from kg2text.generation.generator import load
    from kg2text.runs.folder import RunFolder
    from kg2text.visual import drawing

    check_output(out, [*(RunFolder(run).files() if run else []), *([data] if data else [])])
    drawing.draw(example, out, load(run, "cpu", layer, transform) if run else None, block)
    if example_id is None and len(examples) > 1:
        say(f"drew the first of {len(examples)} examples; choose another with --id")
