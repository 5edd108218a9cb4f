"""`kg2text compare`."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kg2text.cli import options
from kg2text.errors import UserError
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.text.printing import printable


def compare(
    out: Annotated[
        Path,
        Option(metavar="DIR", help="The folder for the runs and tables. Finished runs in it are reused."),
    ],
    data: Annotated[
        Path | None, Argument(metavar="[DATA]", help="The corpus to train on: a file or a folder.")
    ] = None,
    test: Annotated[Path | None, Option(metavar="DATA", help="The corpus to score every run on.")] = None,
    benchmark: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="In place of DATA and --test: structure generates graphs on which the layer alone decides.",
        ),
    ] = None,
    layers: Annotated[
        str,
        Option(
            "--layers", "--layer", metavar="A,B", help="The layers to compare, by name or as module:Class."
        ),
    ] = "",
    recipes: Annotated[
        str,
        Option("--recipes", "--recipe", metavar="A,B", help="The recipes to compare, by name or as files."),
    ] = "default",
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=A,B", help="Try each of these values of a setting in every row. May be repeated."
        ),
    ] = None,
    also: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE,...",
            help="Add a row that is the first one with these settings changed. May be repeated.",
        ),
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Train each row with this many seeds.")] = 3,
    seed: Annotated[int, Option(metavar="N", help="The first seed; the others count up from it.")] = 0,
    protocol: options.Protocol = None,
    shard: Annotated[
        str, Option(metavar="I/N", help="Divide the runs into N shares and do only share I, counted from 1.")
    ] = "1/1",
    valid: options.Valid = None,
    settings: options.Settings = None,
    transform: options.Transform = None,
    encoder: options.Encoder = None,
    decoder: options.Decoder = None,
    steps: options.Steps = None,
    minutes: Annotated[
        float | None,
        Option(metavar="N", help="Give every run the steps that a pilot run takes in N minutes."),
    ] = None,
    epochs: Annotated[
        int | None, Option(metavar="N", help="Give every run the steps that a pilot run takes in N epochs.")
    ] = None,
    device: options.Device = None,
    resume: Annotated[
        bool, Option("--resume", help="Has no effect, since a comparison always resumes.")
    ] = True,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Compare layers, recipes or settings, and print a table.

    Each combination is a row. Every row is trained with several seeds, for the same number of steps.
    """
    from kg2text import comparison
    from kg2text.comparison.tables import markdown
    from kg2text.data.readers import read_examples

    share = re.fullmatch(r"(\d+)/(\d+)", shard)
    if not share:
        raise UserError(f"--shard takes I/N, such as 1/4, not {shard!r}")
    reuse_freed_memory()
    read = partial(read_examples, encoding=encoding, skip_invalid=skip_invalid)
    summary = comparison.compare(
        read(data, to_train=True) if data else None,
        read(test) if test else None,
        out,
        benchmark=benchmark,
        valid=read(valid, to_train=True) if valid else None,
        recipes=_listed(recipes),
        layers=_listed(layers),
        vary={
            key: [options.parse_value(value) for value in _listed(values)]
            for key, values in map(options.split_pair, vary or ())
        },
        also=[options.parse_settings(_listed(changes)) for changes in also or ()],
        settings=options.parse_settings(settings),
        transform=transform,
        encoder=encoder,
        decoder=decoder,
        seeds=seeds,
        seed=seed,
        minutes=minutes,
        steps=steps,
        epochs=epochs,
        protocol=protocol,
        shard=(int(share[1]), int(share[2])),
        device=device,
    )
    if summary is not None:
        print(printable(markdown(summary)), end="")


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
