"""`kg2text convert`."""

from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.io.output import check_output, write_records


@options.reads_corpora("data")
def convert(
    data: options.Data,
    text_column: Annotated[
        str | None, Option(metavar="NAME", help="Of a table; abstract or text by default.")
    ] = None,
    keyword_column: Annotated[
        list[str] | None, Option(metavar="NAME", help="Of a table; keywords by default. May be repeated.")
    ] = None,
    keyword_separator: Annotated[
        str | None, Option(metavar="TEXT", help="Between the keywords in a cell; ; or | by default.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="Of a table: what the rows of one example share.")
    ] = None,
    sheet: Annotated[list[str] | None, Option(metavar="NAME", help="Of a workbook. May be repeated.")] = None,
    language: options.Language = None,
    out: options.Out = None,
) -> None:
    """Check a corpus and write it as JSON Lines."""
    from kg2text.data.readers import read_examples

    check_output(out, [data])
    examples = read_examples(
        data,
        text_column=text_column,
        keyword_columns=keyword_column or (),
        keyword_separator=keyword_separator,
        id_column=id_column,
        sheets=sheet or (),
        language=language,
    )
    write_records((example.to_dict() for example in examples), out)
