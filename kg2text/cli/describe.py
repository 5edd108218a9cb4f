"""`kg2text describe`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kg2text.cli import options
from kg2text.cli.terminal import print_lines
from kg2text.errors import UserError
from kg2text.io.output import write_records

if TYPE_CHECKING:
    from kg2text.generation.description import Description


def describe(
    run: Annotated[
        Path, Argument(metavar="RUN", help="The folder of a model trained on a few triples per text.")
    ],
    name: Annotated[str, Argument(metavar="NAME", help="The entity to describe, such as omeprazole.")],
    graph: options.Graph = None,
    mapping: options.Mappings = None,
    aliases: options.Aliases = None,
    max_triples: Annotated[
        int | None, Option(metavar="N", help="State at most this many facts; 12 by default.")
    ] = None,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
    json: Annotated[bool, Option("--json", help="Print the description as one line of JSON.")] = False,
    layer: options.Layer = None,
    transform: options.Transform = None,
    encoder: options.Encoder = None,
    decoder: options.Decoder = None,
    device: options.Device = None,
) -> None:
    """State what a graph says about one entity. Each sentence is checked, and cites its triples.

    It repeats the graph, errors included, and is not medical advice.
    """
    if not graph:
        raise UserError("give --graph FILE, which holds the facts")
    from kg2text.generation import description
    from kg2text.generation.generator import load
    from kg2text.linking import load_graph

    index = load_graph(graph, mapping or (), aliases or (), encoding, skip_invalid=skip_invalid)
    size = description.MOST_FACTS if max_triples is None else max_triples
    generator = load(run, device, layer, transform, encoder=encoder, decoder=decoder)
    described = description.describe(generator, name, index, size)
    if json:
        write_records([described.to_dict()], None)
    else:
        print_lines(_lines(described))


def _lines(described: "Description") -> list[str]:
    sentences: list[str] = []
    sources: list[str] = []
    for sentence in described.sentences:
        numbered = list(enumerate(sentence.triples, len(sources) + 1))
        sentences.append(f"{sentence.text} {''.join(f'[{number}]' for number, _ in numbered)}")
        sources += [f"[{number}] {' | '.join(triple)}" for number, triple in numbered]
    lines = [*sentences, "", *sources]
    if described.left_out:
        lines += ["", "Left out (see --max-triples):"]
        lines += [f"    {' | '.join(triple)}" for triple in described.left_out]
    return lines
