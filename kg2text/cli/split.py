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


def split(
    data: options.Data,
    out: Annotated[
        Path, Option(metavar="DIR", help="The folder for train.jsonl, valid.jsonl and test.jsonl.")
    ],
    valid: Annotated[
        float,
        Option(metavar="SIZE", help="The size of the validation part: a share, or a number of examples."),
    ] = 0.1,
    test: Annotated[
        float, Option(metavar="SIZE", help="The size of the test part: a share, or a number of examples.")
    ] = 0.1,
    seed: Annotated[int, Option(metavar="N", help="The random seed; the same one gives the same parts.")] = 0,
    by: Annotated[
        str,
        Option(
            metavar="UNIT",
            help="What to keep within one part: topic (examples with the same keywords), "
            "document (those with the same text or input) or group.",
        ),
    ] = "topic",
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Split a corpus into training, validation and test parts.

    No document is in two parts. A size of 0 leaves that part out.
    """
    from kg2text.data.readers import read_examples
    from kg2text.data.split import Split, split_examples

    files = {name: out / f"{name}.jsonl" for name in Split._fields}
    for file in files.values():
        check_output(file, [data])
    for name, size in (("valid", valid), ("test", test)):
        if size == 0 and files[name].exists():
            raise UserError(f"{files[name]} is from another split and would overlap this one; remove it")

    examples = read_examples(data, encoding, skip_invalid=skip_invalid)
    divided = split_examples(examples, valid, test, seed, by)
    parts = {name: part for name, part in divided._asdict().items() if part}
    out.mkdir(parents=True, exist_ok=True)
    # No file is replaced until all are written: parts of two different splits would overlap.
    with ExitStack() as stack:
        for name, part in parts.items():
            scratch = stack.enter_context(replacing(files[name].resolve()))
            write_records((example.to_dict() for example in part), scratch)
    say(f"{out}: " + ", ".join(f"{len(part):,} in {files[name].name}" for name, part in parts.items()))
