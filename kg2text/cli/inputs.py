"""Inputs given either as a file or on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kg2text.errors import UserError

if TYPE_CHECKING:
    from kg2text.data.example import Example

Data = Annotated[Path | None, Argument(metavar="[DATA]", help="A file or folder of inputs.")]
Triples = Annotated[list[str] | None, Option(metavar='"S | P | O"', help="A triple of one input.")]
Keywords = Annotated[list[str] | None, Option(metavar="K", help="A keyword of that input.")]

Graph = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A table of triples, RDF, a folder or a saved index. May be repeated."),
]
Mappings = Annotated[
    list[str] | None,
    Option(metavar="NAME_OR_FILE", help="How to read the graph's tables: cmekg, or YAML. May be repeated."),
]
Aliases = Annotated[
    list[Path] | None, Option(metavar="FILE", help="A table of alias and entity. May be repeated.")
]


def graph_files(
    graph: list[Path] | None, mappings: list[str] | None, aliases: list[Path] | None
) -> list[Path]:
    """What these options read, and so what no output may replace."""
    return [*(graph or ()), *(aliases or ()), *(path for path in map(Path, mappings or ()) if path.is_file())]


def read_inputs(data: Path | None, triples: list[str] | None, keywords: list[str] | None) -> "list[Example]":
    """The examples in DATA, or the one that --triple and --keyword make."""
    from kg2text.data.readers import read_examples

    if (data is None) == (not triples and not keywords):
        raise UserError("give either DATA, or one input with --triple and --keyword")
    for triple in triples or ():
        if triple.count("|") != 2:
            raise UserError(f'--triple takes "subject | relation | object", not {triple!r}')
    return read_examples(
        data or [{"triples": [triple.split("|") for triple in triples or ()], "keywords": keywords}]
    )
