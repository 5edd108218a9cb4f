"""`kg2text train`."""

import time
from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.processes import launched


@options.reads_corpora("data", "valid")
def train(
    data: options.Data,
    out: Annotated[Path, Option(metavar="RUN", help="The folder to create.")],
    valid: options.Valid = None,
    recipe: options.Recipe = None,
    settings: options.Settings = None,
    layer: options.Layer = None,
    transform: options.Transform = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    epochs: options.Epochs = None,
    seed: Annotated[int | None, Option(metavar="N", help="0 by default.")] = None,
    device: options.Device = None,
    resume: Annotated[bool, Option("--resume", help="Continue RUN, or start it if there is none.")] = False,
) -> None:
    """Train a model. Any of --minutes, --steps and --epochs replaces the recipe's budget."""
    started = time.monotonic()  # Importing torch counts towards --minutes.
    from kg2text import training

    reuse_freed_memory()
    training.train(
        data,
        out,
        valid=valid,
        recipe=recipe,
        settings=options.parse_settings(settings),
        layer=layer,
        transform=transform,
        minutes=minutes,
        steps=steps,
        epochs=epochs,
        seed=seed,
        device=device,
        resume=resume,
        started=started,
    )
    launched().disconnect()
