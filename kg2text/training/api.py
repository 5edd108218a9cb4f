"""`train` and `create`: from the user's arguments to a model."""

import logging
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch

from graphs.nn import Layer
from graphs.ops import attention_backend, scatter_backend
from kg2text.config import flatten
from kg2text.data.readers import CorpusSource
from kg2text.errors import UserError, import_extra
from kg2text.generation.generator import Generator
from kg2text.models.plugins import ModuleFactory, Transform
from kg2text.runs.devices import choose_device, deterministic, explaining_memory
from kg2text.runs.folder import RunFolder, RunSetup
from kg2text.runs.processes import launched
from kg2text.runs.weights import load_state
from kg2text.training.corpus import with_texts
from kg2text.training.preparation import Preparation, Prepared
from kg2text.training.request import Request
from kg2text.training.trainer import Trainer

logger = logging.getLogger(__name__)


def train(
    data: CorpusSource,
    out: str | Path,
    *,
    valid: CorpusSource | None = None,
    recipe: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    init_from: str | Path | None = None,
    layer: Layer | None = None,
    transform: Transform | str | None = None,
    encoder: ModuleFactory | str | None = None,
    decoder: ModuleFactory | str | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    device: str | torch.device | None = None,
    resume: bool = False,
    started: float | None = None,
) -> Generator:
    """Trains a model into the folder `out`, and returns it with its best weights.

    Under `torchrun` or `accelerate launch`, every process must make the same call, and they train together.

    Args:
        data, valid: A file, a folder, or examples or dicts. Without `valid`, a share of `data` is held out.
        recipe: A name or a YAML file; by default `default`, or the run's own settings when resuming.
        settings: Changes to the recipe, such as `{"model.channels": 256}`.
        init_from: A run to fine-tune. Its architecture, weights and settings are the starting point.
        layer: A name in `graphs.nn.LAYERS`, `module:Class`, or a class or function that builds a layer.
        transform: A PyG transform, or `module:Name`, to run after the built-in ones.
        encoder, decoder: A built-in name, `module:Class`, or a class or function that builds your own.
        minutes, steps, epochs: The budget, in place of the recipe's. The first limit reached ends the run.
        seed: Decides the first weights, the order of the batches, augmentation and dropout.
        device: Such as `cpu` or `cuda:1`; by default CUDA if there is one.
        resume: Continue the run in `out`, or start it if there is none.
        started: The `time.monotonic()` from which `minutes` counts; by default now.
    """
    started = time.monotonic() if started is None else started
    folder, processes = RunFolder(out), launched()
    parent = None if init_from is None else RunFolder(init_from)
    device = choose_device(device, processes)
    if parent is not None and parent.path.resolve() == folder.path.resolve():
        raise UserError("fine-tuning writes a new run: --out must be another folder than --init-from")
    processes.from_main(lambda: folder.check_writable(resume))

    shorthands = {"minutes": minutes, "steps": steps, "epochs": epochs, "seed": seed}
    changes = dict(flatten(settings or {}))
    changes |= {f"training.{key}": value for key, value in shorthands.items() if value is not None}
    parts = {"layer": layer, "transform": transform, "encoder": encoder, "decoder": decoder}
    preparation = Preparation(Request(recipe, changes, parts), data, valid, processes)
    if processes.from_main(folder.has_started):
        prepared = preparation.resumed(folder, parent)
    else:
        prepared = preparation.new() if parent is None else preparation.from_run(parent)
    generator, config = prepared.generator, prepared.generator.config.training
    if config.tensorboard:
        import_extra("tensorboard", "tensorboard")
    setup = _announce(prepared, device, processes.size)

    with ExitStack() as held:

        def claim() -> None:
            held.enter_context(folder.locked())
            folder.check_writable(resume)
            folder.write_setup(setup)

        processes.from_main(claim)
        with explaining_memory("lower model.channels, the number of layers or tokenizer.vocab_size"):
            generator.model.to(device)
            trainer = Trainer(generator, prepared.corpus, folder, processes, started)
        trainer.run()
        load_state(generator.model.eval(), processes.from_main(folder.read_weights))
    return generator


def create(
    data: CorpusSource,
    *,
    recipe: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    init_from: str | Path | None = None,
    layer: Layer | None = None,
    transform: Transform | str | None = None,
    encoder: ModuleFactory | str | None = None,
    decoder: ModuleFactory | str | None = None,
    device: str | torch.device | None = None,
) -> Generator:
    """The model that `train` would start from, for a training loop of your own. It writes no file.

    The tokenizer, the length limit and the known names come from all of `data`. The arguments are those of
    `train`.
    """
    examples = with_texts(data, "training")
    parts = {"layer": layer, "transform": transform, "encoder": encoder, "decoder": decoder}
    request = Request(recipe, dict(flatten(settings or {})), parts)
    preparation = Preparation(request, examples, valid=examples)
    prepared = preparation.new() if init_from is None else preparation.from_run(RunFolder(init_from))
    prepared.generator.model.to(choose_device(device))
    return prepared.generator


def _announce(prepared: Prepared, device: torch.device, num_processes: int) -> RunSetup:
    """Tells the user what is about to be trained, and gives what the run records of it."""
    config, setup = prepared.generator.config, prepared.generator.run_setup()
    where = device if num_processes == 1 else f"{device.type} in {num_processes} processes"
    millions = setup.manifest["parameters"] / 1e6
    logger.info(
        "training %.2fM parameters on %d examples, on %s", millions, len(prepared.corpus.train), where
    )
    edge_inputs = setup.manifest["edge_inputs"]
    if edge_inputs is not None and prepared.generator.plugins.encoder is None:
        logger.info("the layer %s uses %s", config.model.layer, ", ".join(edge_inputs) or "no edge input")
    with deterministic(config.training.deterministic):
        kernels = {"scatter": scatter_backend(device), "attention": attention_backend(device)}
    return setup._replace(manifest=setup.manifest | prepared.origin | kernels)
