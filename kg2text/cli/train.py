"""`kg2text train`."""

import time
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from kg2text.cli import options
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.processes import launched


def train(
    data: options.Data,
    out: Annotated[Path, Option(metavar="RUN", help="The folder to create for the trained model.")],
    valid: options.Valid = None,
    recipe: options.Recipe = None,
    settings: options.Settings = None,
    init_from: Annotated[
        Path | None,
        Option(metavar="RUN", help="Fine-tune this run: start from its architecture, weights and settings."),
    ] = None,
    layer: options.Layer = None,
    transform: options.Transform = None,
    encoder: options.Encoder = None,
    decoder: options.Decoder = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    epochs: options.Epochs = None,
    seed: Annotated[int | None, Option(metavar="N", help="The random seed; 0 by default.")] = None,
    device: options.Device = None,
    resume: Annotated[bool, Option("--resume", help="Continue RUN, or start it if there is none.")] = False,
    encoding: options.Encoding = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Train a model on a corpus.

    Any of --minutes, --steps and --epochs replaces the recipe's budget.
    """
    started = time.monotonic()  # Importing torch counts towards --minutes.
    from kg2text import training
    from kg2text.data.readers import read_examples
    from kg2text.runs.folder import RunFolder

    reuse_freed_memory()
    changes = options.parse_settings(settings)
    # Refuse a taken folder before reading a large corpus. Several processes must first connect, in `train`.
    if launched().size == 1:
        RunFolder(out).check_writable(resume)
    read = partial(read_examples, encoding=encoding, skip_invalid=skip_invalid, to_train=True)
    training.train(
        read(data),
        out,
        valid=read(valid) if valid else None,
        recipe=recipe,
        settings=changes,
        init_from=init_from,
        layer=layer,
        transform=transform,
        encoder=encoder,
        decoder=decoder,
        minutes=minutes,
        steps=steps,
        epochs=epochs,
        seed=seed,
        device=device,
        resume=resume,
        started=started,
    )
    launched().disconnect()
