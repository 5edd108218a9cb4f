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
