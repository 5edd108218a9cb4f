"""`kg2text convert`."""

from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.io.output import check_output, write_records


def convert(
    data: options.Data,
    text_column: options.TextColumn = None,
    keyword_column: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A column of a table that holds keywords; keywords by default. May be repeated.",
        ),
    ] = None,
    keyword_separator: Annotated[
        str | None, Option(metavar="TEXT", help="What separates the keywords in a cell; ; or | by default.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of a table that says which example a row is in.")
    ] = None,
    sheet: Annotated[
        list[str] | None, Option(metavar="NAME", help="The sheet of a workbook to read. May be repeated.")
    ] = None,
    language: options.Language = None,
    out: options.Out = None,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Check a corpus and write it as JSON Lines."""
    from kg2text.data.readers import read_examples

    check_output(out, [data])
    examples = read_examples(
        data,
        encoding,
        skip_invalid=skip_invalid,
        text_column=text_column,
        keyword_columns=keyword_column or (),
        keyword_separator=keyword_separator,
        id_column=id_column,
        sheets=sheet or (),
        language=language,
    )
    write_records((example.to_dict() for example in examples), out)
