"""`kg2text compare`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.cli.terminal import printable
from kg2text.errors import UserError
from kg2text.runs.allocator import reuse_freed_memory


@options.reads_corpora("data", "test", "valid")
def compare(
    data: options.Data,
    test: Annotated[Path, Option(metavar="DATA", help="The examples to score on.")],
    out: Annotated[Path, Option(metavar="DIR", help="For runs and tables; work found here is kept.")],
    layers: Annotated[str, Option("--layers", "--layer", metavar="A,B", help="Names, or module:Class.")] = "",
    recipes: Annotated[
        str, Option("--recipes", "--recipe", metavar="A,B", help="Names or files.")
    ] = "default",
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="A setting to try in every row.")
    ] = None,
    also: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE,...", help="One more row: the first, with these changes.")
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Runs per row.")] = 3,
    seed: Annotated[int, Option(metavar="N", help="The first seed.")] = 0,
    protocol: Annotated[str | None, Option(metavar="NAME", help="As for evaluate.")] = None,
    shard: Annotated[str, Option(metavar="I/N", help="Do the I-th of N shares, counted from 1.")] = "1/1",
    valid: options.Valid = None,
    settings: options.Settings = None,
    transform: options.Transform = None,
    steps: options.Steps = None,
    minutes: Annotated[float | None, Option(metavar="N", help="For a pilot run that sets --steps.")] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="For a pilot run that sets --steps.")] = None,
    device: options.Device = None,
    resume: Annotated[bool, Option("--resume", help="As for train; here it is always on.")] = True,
) -> None:
    """Train a grid of layers, recipes or settings over seeds at equal steps, and print a table."""
    from kg2text import comparison
    from kg2text.comparison.tables import markdown

    if not (share := re.fullmatch(r"(\d+)/(\d+)", shard)):
        raise UserError(f"--shard takes I/N, such as 1/4, not {shard!r}")
    reuse_freed_memory()
    summary = comparison.compare(
        data,
        test,
        out,
        valid=valid,
        recipes=_listed(recipes),
        layers=_listed(layers),
        vary={
            key: [options.parse_value(value) for value in _listed(values)]
            for key, values in map(options.split_pair, vary or ())
        },
        also=[options.parse_settings(_listed(changes)) for changes in also or ()],
        settings=options.parse_settings(settings),
        transform=transform,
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
