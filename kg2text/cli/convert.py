"""`kg2text convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli.output import check_output, write_records


def convert(
    data: Annotated[Path, Argument(metavar="DATA", help="A JSON Lines or WebNLG XML file, or a folder.")],
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of text files, such as gb18030; UTF-8 by default.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Standard output by default.")] = None,
) -> None:
    """Check a corpus and write it as JSON Lines."""
    from kg2text.data.readers import read_examples

    check_output(out, [data])
    write_records((example.to_dict() for example in read_examples(data, encoding)), out)
