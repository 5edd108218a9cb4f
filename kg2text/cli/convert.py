"""`kg2text convert`."""

from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.cli.output import check_output, write_records


def convert(
    data: options.Data,
    encoding: options.Encoding = None,
    text_column: Annotated[
        str | None, Option(metavar="NAME", help="Of a table; abstract or text by default.")
    ] = None,
    keyword_column: Annotated[
        list[str] | None, Option(metavar="NAME", help="Of a table; keywords by default. May be repeated.")
    ] = None,
    keyword_separator: Annotated[
        str | None, Option(metavar="TEXT", help="Between the keywords in a cell; ; or | by default.")
    ] = None,
    out: options.Out = None,
) -> None:
    """Check a corpus and write it as JSON Lines."""
    from kg2text.data.readers import read_examples

    check_output(out, [data])
    examples = read_examples(
        data,
        encoding,
        text_column=text_column,
        keyword_columns=keyword_column or (),
        keyword_separator=keyword_separator,
    )
    write_records((example.to_dict() for example in examples), out)
