"""`kg2text stats`."""

from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.cli.tables import print_table
from kg2text.io.output import write_records


def stats(
    data: options.Data,
    json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Count a corpus's examples, entities, relations and words."""
    from kg2text.data.readers import read_examples
    from kg2text.data.statistics import corpus_statistics

    result = corpus_statistics(read_examples(data, encoding, skip_invalid=skip_invalid))
    if json:
        write_records([result], None)
        return
    totals = [
        (name, result[name]) for name in ("examples", "texts", "examples_without_text", "lone_entities")
    ]
    totals += [(f"distinct {name}", count) for name, count in result["distinct"].items()]
    if result["names_in_text"] is not None:
        totals.append(("names in text", f"{result['names_in_text']:.1%}"))
    print_table(("corpus", "total"), [(name.replace("_", " "), value) for name, value in totals])
    spreads = [
        (name.replace("_", " "), *spread.values()) for name, spread in result["per_example"].items() if spread
    ]
    for header, rows in (
        (("per example", "min", "median", "max"), spreads),
        (("group", "examples"), result["groups"].items()),
        (("relation", "triples"), result["top_relations"].items()),
    ):
        if rows:
            print()
            print_table(header, rows)
