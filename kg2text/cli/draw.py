"""`kg2text draw`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import inputs, options
from kg2text.cli.terminal import say
from kg2text.errors import UserError
from kg2text.io.output import check_output


def draw(
    out: Annotated[Path, Option(metavar="FILE", help="The picture to write: a .png or .svg file.")],
    data: options.Inputs = None,
    example_id: Annotated[
        str | None, Option("--id", metavar="ID", help="The id of the example to draw; by default the first.")
    ] = None,
    triple: options.Triples = None,
    keyword: options.Keywords = None,
    run: Annotated[
        Path | None,
        Option("--run", metavar="RUN", help="Draw the graph as this run reads it, with its attention."),
    ] = None,
    block: Annotated[
        int | None,
        Option(metavar="N", help="The encoder block whose attention to draw, from 1; by default the last."),
    ] = None,
    layer: options.Layer = None,
    transform: options.Transform = None,
    encoder: options.Encoder = None,
    decoder: options.Decoder = None,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Draw an example's graph beside its Levi graph."""
    if run is None and any(option is not None for option in (block, layer, transform, encoder, decoder)):
        raise UserError("--block, --layer, --transform, --encoder and --decoder need --run")
    examples = inputs.read_inputs(data, triple, keyword, encoding, skip_invalid)
    example = next((example for example in examples if example_id in (None, example.id)), None)
    if example is None:
        raise UserError(f"no example has the id {example_id!r}; the first has {examples[0].id!r}")

    from kg2text.generation.generator import load
    from kg2text.runs.folder import RunFolder
    from kg2text.visual import drawing

    read = [data] if data else []
    if run:
        read += RunFolder(run).files()
    check_output(out, read)
    generator = load(run, "cpu", layer, transform, encoder=encoder, decoder=decoder) if run else None
    drawing.draw(example, out, generator, block)
    if example_id is None and len(examples) > 1:
        say(f"drew the first of {len(examples)} examples; choose another with --id")
