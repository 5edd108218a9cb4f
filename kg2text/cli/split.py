"""`kg2text split`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.cli.terminal import say
from kg2text.errors import UserError
from kg2text.io.atomic import replacing
from kg2text.io.output import check_output, write_records


@options.reads_corpora("data")
def split(
    data: options.Data,
    out: Annotated[Path, Option(metavar="DIR", help="For train.jsonl, valid.jsonl and test.jsonl.")],
    valid: Annotated[float, Option(metavar="SIZE", help="A share, or a number of examples.")] = 0.1,
    test: Annotated[float, Option(metavar="SIZE", help="Likewise; 0 for no such file.")] = 0.1,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same parts.")] = 0,
    by: Annotated[
        str, Option(metavar="UNIT", help="What stays on one side: topic (same keywords), document or group.")
    ] = "topic",
) -> None:
    """Split a corpus, with no document on two sides."""
    from kg2text.data.split import Split, split_examples

    files = {name: out / f"{name}.jsonl" for name in Split._fields}
    for file in files.values():
        check_output(file, [data])
    for name, size in (("valid", valid), ("test", test)):
        if size == 0 and files[name].exists():
            raise UserError(f"{files[name]} is from another split and would overlap this one; remove it")

    parts = {
        name: part for name, part in split_examples(data, valid, test, seed, by)._asdict().items() if part
    }
    out.mkdir(parents=True, exist_ok=True)
    # No file is replaced until all are written: parts of two different splits would overlap.
    with ExitStack() as stack:
        for name, part in parts.items():
            scratch = stack.enter_context(replacing(files[name].resolve()))
            write_records((example.to_dict() for example in part), scratch)
    say(f"{out}: " + ", ".join(f"{len(part):,} in {files[name].name}" for name, part in parts.items()))
