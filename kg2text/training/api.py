"""From the user's arguments to a trained run."""

import logging
import os
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch

from graphs.nn import Layer
from graphs.ops import attention_backend, scatter_backend
from kg2text.config import BUDGET, Config, changes_between, flatten
from kg2text.data.readers import CorpusSource
from kg2text.errors import UserError, import_extra
from kg2text.generation.generator import Generator
from kg2text.generation.lexicon import TrainingLexicon
from kg2text.models import TextModel
from kg2text.recipes import apply_settings, load_recipe
from kg2text.runs.devices import choose_device, deterministic, explaining_memory
from kg2text.runs.folder import RunFolder, load_state
from kg2text.runs.plugins import Plugins, Transform, name_of
from kg2text.runs.processes import launched
from kg2text.training.corpus import Corpus
from kg2text.training.trainer import Trainer
from kg2text.training.trial import build_and_try

logger = logging.getLogger(__name__)

# What may differ when a run is resumed.
_EXECUTION = ("micro_batches", "precision", "deterministic", "checkpoint_seconds", "tensorboard")
ADJUSTABLE = {f"training.{key}" for key in (*BUDGET, "patience", *_EXECUTION)}


def train(
    data: CorpusSource,
    out: str | Path,
    *,
    valid: CorpusSource | None = None,
    recipe: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    layer: Layer | None = None,
    transform: Transform | str | None = None,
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
        layer: A name in `graphs.nn.LAYERS`, `module:Class`, or a class or function that builds a layer.
        transform: A PyG transform, or `module:Name`, to run after the built-in ones.
        minutes, steps, epochs: The budget, in place of the recipe's. The first limit reached ends the run.
        resume: Continue the run in `out`, or start it if there is none.
        started: The `time.monotonic()` from which `minutes` counts; by default now.
    """
    started = time.monotonic() if started is None else started
    folder, processes = RunFolder(out), launched()
    device = choose_device(device, processes)
    processes.from_main(lambda: folder.check_writable(resume))
    shorthands = {
        "model.layer": None if layer is None else name_of(layer),
        "graph.transform": None if transform is None else name_of(transform),
        "training.minutes": minutes,
        "training.steps": steps,
        "training.epochs": epochs,
        "training.seed": seed,
    }
    changes = _launcher_settings() | dict(flatten(settings or {}))
    changes |= {key: value for key, value in shorthands.items() if value is not None}
    stored = processes.from_main(lambda: folder.read_config() if folder.has_started() else None)
    config, plugins = _resolve(stored, recipe, changes, layer, transform)
    if config.training.tensorboard:
        import_extra("tensorboard", "tensorboard")

    corpus = Corpus.read(data, valid, config)
    fingerprints = corpus.fingerprints()
    processes.require_same((fingerprints, config), "data or settings")
    tokenizer = processes.from_main(lambda: folder.read_tokenizer() if stored else corpus.tokenizer(config))
    config = corpus.fit(config, tokenizer)
    if stored is not None:
        processes.from_main(lambda: _check_same_run(folder, stored, config, fingerprints))
    torch.manual_seed(config.training.seed)
    model, readable = build_and_try(config, tokenizer, plugins, corpus)
    facts = {"data": fingerprints} | _describe(model, config, readable, device, processes.size)
    lexicon = TrainingLexicon.of(corpus.train)

    with ExitStack() as held:

        def claim() -> None:
            held.enter_context(folder.locked())
            folder.check_writable(resume)
            folder.write_setup(facts, config, tokenizer, lexicon)

        processes.from_main(claim)
        with explaining_memory("lower model.channels, the number of layers or tokenizer.vocab_size"):
            trainer = Trainer(model.to(device), readable, config.training, folder, processes, started)
        trainer.run()
        load_state(model, processes.from_main(folder.read_weights))
    return Generator(model, config, lexicon)


def _launcher_settings() -> dict[str, Any]:
    """What `accelerate launch --mixed_precision` asks for."""
    precision = os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
    return {} if precision == "no" else {"training.precision": precision}


def _resolve(
    stored: Config | None,
    recipe: str | Path | None,
    changes: dict[str, Any],
    layer: Layer | None,
    transform: Transform | str | None,
) -> tuple[Config, Plugins]:
    """Code is imported only if the caller named it, never because a stored config does."""
    if stored is not None and recipe is None:
        config, named = apply_settings(stored, changes), changes
    else:
        config = apply_settings(load_recipe(recipe or "default"), changes)
        named = dict(flatten(config.model_dump()))
    layer = named.get("model.layer") if layer is None else layer
    transform = named.get("graph.transform") if transform is None else transform
    return config, Plugins.of(config, layer, transform)


def _describe(
    model: TextModel, config: Config, corpus: Corpus, device: torch.device, num_processes: int
) -> dict[str, Any]:
    parameters = sum(parameter.numel() for parameter in model.parameters())
    where = device if num_processes == 1 else f"{device.type} in {num_processes} processes"
    logger.info("training %.2fM parameters on %d examples, on %s", parameters / 1e6, len(corpus.train), where)
    if (edge_inputs := model.used_edge_inputs()) is not None:
        logger.info("the layer %s uses %s", config.model.layer, ", ".join(edge_inputs) or "no edge input")
    with deterministic(config.training.deterministic):
        kernels = {"scatter": scatter_backend(device), "attention": attention_backend(device)}
    return {"parameters": parameters, "edge_inputs": edge_inputs, **kernels}


def _check_same_run(
    folder: RunFolder, stored: Config, config: Config, fingerprints: Mapping[str, Any]
) -> None:
    now = {key: value for key, value in flatten(config.model_dump(mode="json")) if key not in ADJUSTABLE}
    before = {key: value for key, value in flatten(stored.model_dump(mode="json")) if key not in ADJUSTABLE}
    differences = changes_between(before, now)
    for part, fingerprint in fingerprints.items():
        if (old := folder.read_manifest()["data"][part]) != fingerprint:
            differences.append(
                f"the {part} data differs ({old['examples']} examples, now {fingerprint['examples']})"
            )
    if config.training.steps and (done := folder.read_checkpoint()[1]["step"]) > config.training.steps:
        differences.append(f"it has already taken {done} steps")
    if differences:
        raise UserError(f"cannot resume {folder.path}: {'; '.join(differences)}")
