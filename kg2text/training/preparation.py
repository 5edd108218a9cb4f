"""The three ways to a model that is ready for the trainer: anew, from another run, or where a run stopped."""

import logging
import math
from pathlib import Path
from typing import Any, NamedTuple

import torch

from kg2text.config import BUDGET, Config, SearchConfig, changes_between, flatten, updated
from kg2text.data.readers import CorpusSource
from kg2text.errors import UserError
from kg2text.generation.generator import Generator
from kg2text.generation.lexicon import TrainingLexicon
from kg2text.models.base import Definition, TextModel
from kg2text.models.kinds import fitted, kind_for, refuse_ignored, settings_read
from kg2text.models.plugins import Plugins
from kg2text.runs.folder import RunFolder, RunSetup
from kg2text.runs.plugins import require_same_code
from kg2text.runs.processes import Processes
from kg2text.runs.weights import load_state, rebuild_model, stored_kind, with_new_tokens
from kg2text.training.corpus import Corpus
from kg2text.training.request import Request
from kg2text.training.trial import explaining_failures, try_out

logger = logging.getLogger(__name__)

# What may differ when a run is resumed.
_EXECUTION = ("micro_batches", "precision", "deterministic", "checkpoint_seconds", "tensorboard")
ADJUSTABLE = {f"training.{key}" for key in (*BUDGET, "patience", *_EXECUTION)}
# What may differ in fine-tuning, beside the sections `training` and `search`. None of it shapes a weight.
TUNABLE = {
    *("model.dropout", "model.label_smoothing"),
    *("backbone.frozen", "backbone.choices", "backbone.lm_weight", "backbone.choice_weight"),
}
# Texts with more tokens than this per triple, such as abstracts, do not grow with their triples.
MOST_TOKENS_PER_TRIPLE = 64
_LENGTH_LIMITS = {"max_length", "max_length_per_triple"}


class Prepared(NamedTuple):
    """A generator whose model has passed a trial batch.

    Attributes:
        corpus: The examples that the model can read.
        origin: What the manifest records of the data, and of the run that fine-tuning started from.
    """

    generator: Generator
    corpus: Corpus
    origin: dict[str, Any]


class Preparation(NamedTuple):
    """What all three ways start from. Every process must take the same way."""

    request: Request
    data: CorpusSource
    valid: CorpusSource | None = None
    processes: Processes = Processes()

    def new(self) -> Prepared:
        config, plugins, asked = self.request.resolve()
        kind = self.processes.from_main(lambda: kind_for(config))
        refuse_ignored(asked, kind, config, plugins)  # At once, and again when the data has had its say.
        corpus, origin = self._read_corpus(config)
        config = fitted(kind, config, corpus.train, asked)
        refuse_ignored(asked, kind, config, plugins)

        torch.manual_seed(config.training.seed)
        model = self._create(kind, config, plugins, corpus)
        config = _completed(config, model, corpus)
        lexicon = TrainingLexicon.of(corpus.train)
        return _tried(Generator(model, config, lexicon, plugins=plugins), corpus, origin)

    def from_run(self, parent: RunFolder) -> Prepared:
        setup, weights, checksum = self.processes.from_main(
            lambda: (parent.read_setup(), parent.read_weights(), parent.weights_checksum())
        )
        kind = stored_kind(parent, setup)
        # The parent's length limit was fitted to its own data, so it is only a lower bound here.
        unlimited = updated(setup.config, {"search": SearchConfig().model_dump(include=_LENGTH_LIMITS)})
        config, plugins, asked = self.request.resolve(unlimited, _kept(setup))
        config = _without_path(config)
        before, now = (_architecture(kind, each, plugins) for each in (setup.config, config))
        if differences := changes_between(before, now):
            raise UserError(f"fine-tuning keeps the architecture of {parent.path}: {'; '.join(differences)}")
        values = dict(flatten(config.model_dump()))
        refuse_ignored(
            [key for key in asked if values.get(key) != setup.settings.get(key)], kind, config, plugins
        )
        require_same_code(setup.manifest.get("code", {}), plugins)
        corpus, origin = self._read_corpus(config)
        if config.model.encoder == "none" and any(example.triples for example in corpus.train):
            logger.warning(
                "%s reads only keywords and names, so it will not learn the relations", parent.path
            )

        torch.manual_seed(config.training.seed)
        with parent.reading_definition():
            definition, first_new_id = kind.extend_vocabulary(config, setup.definition, corpus.train)
        model = rebuild_model(parent, setup._replace(definition=definition), config, plugins)
        load_state(model, with_new_tokens(weights, model, first_new_id))
        config = _completed(config, model, corpus, at_least=setup.config.search.max_length or 0)
        lexicon = TrainingLexicon.of_run(parent, setup).merged(TrainingLexicon.of(corpus.train))
        origin["init_from"] = {"weights_sha256": checksum}
        if "predates" in setup.manifest:
            origin["predates"] = setup.manifest["predates"]
        return _tried(Generator(model, config, lexicon, plugins=plugins), corpus, origin)

    def resumed(self, folder: RunFolder, parent: RunFolder | None) -> Prepared:
        setup = self.processes.from_main(folder.read_setup)
        if "data" not in setup.manifest:
            raise UserError(f"{folder.path} was saved without a checkpoint: train from it with --init-from")
        kind, stored, fine_tuned = stored_kind(folder, setup), setup.config, "init_from" in setup.manifest
        # A recipe says everything anew, unless it was applied to another run's settings in the first place.
        anew = self.request.recipe is not None and not fine_tuned
        config, plugins, asked = self.request.resolve(None if anew else stored, _kept(setup))
        corpus, origin = self._read_corpus(config)
        if anew:
            config = kind.fit_to_data(config, corpus.train)
        if config.search.max_length is None:
            config = updated(config, {"search": stored.search.model_dump(include=_LENGTH_LIMITS)})
        config = _without_path(config)

        def check() -> None:
            differences = _changed_settings(kind, stored, config, plugins)
            differences += _changed_origin(folder, setup, origin["data"], parent, config)
            if differences:
                raise UserError(f"cannot resume {folder.path}: {'; '.join(differences)}")

        self.processes.from_main(check)
        # The command that began a run of format 1 may have had settings without effect.
        if fine_tuned or "predates" not in setup.manifest:
            refuse_ignored(asked, kind, config, plugins)
        require_same_code(setup.manifest.get("code", {}), plugins)
        model = rebuild_model(folder, setup, config, plugins)
        origin |= {key: setup.manifest[key] for key in ("init_from", "predates") if key in setup.manifest}
        lexicon = TrainingLexicon.of_run(folder, setup)
        return _tried(Generator(model, config, lexicon, plugins=plugins), corpus, origin)

    def _read_corpus(self, config: Config) -> tuple[Corpus, dict[str, Any]]:
        corpus = Corpus.read(self.data, self.valid, config)
        fingerprints = corpus.fingerprints()
        self.processes.require_same((fingerprints, config), "data or settings")
        return corpus, {"data": fingerprints}

    def _create(self, kind: type[TextModel], config: Config, plugins: Plugins, corpus: Corpus) -> TextModel:
        """Only the main process trains a tokenizer or fetches a backbone. The trainer shares its weights."""
        created: list[TextModel] = []

        def create() -> Definition:
            with explaining_failures(config, plugins):
                created.append(kind.create(config, plugins, corpus.train, corpus.valid))
            return created[0].definition()

        definition = self.processes.from_main(create)
        return created[0] if created else kind.rebuild(config, plugins, definition)


def _kept(setup: RunSetup) -> dict[str, Any]:
    """What naming a recipe must not change in a run: settings newer than the run, and what its data set."""
    keys = (*setup.manifest.get("predates", ()), "model.topic_encoder")
    return {key: setup.settings[key] for key in keys if key in setup.settings}


def _tried(generator: Generator, corpus: Corpus, origin: dict[str, Any]) -> Prepared:
    with explaining_failures(generator.config, generator.plugins):
        readable = corpus.within(generator.model)
        try_out(generator.model, generator.plugins, readable.train)
    return Prepared(generator, readable, origin)


def _completed(config: Config, model: TextModel, corpus: Corpus, at_least: int = 0) -> Config:
    """The config as a new run records it, with a length limit that suits its texts."""
    if config.search.max_length is None:
        longest = max(
            model.featurizer.count_tokens(text) for example in corpus.train for text in example.text
        )
        limit = max(longest + longest // 4 + 32, at_least)
        most_triples = max(len(set(example.triples)) for example in corpus.train)
        # So an input that is larger than any in training gets a limit in proportion.
        proportional = (
            min(math.ceil(1.25 * longest / most_triples), MOST_TOKENS_PER_TRIPLE) if most_triples else 0
        )
        per_triple = config.search.max_length_per_triple or proportional
        config = updated(config, {"search.max_length": limit, "search.max_length_per_triple": per_triple})
    return _without_path(config)


def _without_path(config: Config) -> Config:
    """A run holds no absolute path, and never reads its backbone's folder again."""
    name = config.backbone.name
    return (
        updated(config, {"backbone.name": Path(name).name}) if name and Path(name).is_absolute() else config
    )


def _architecture(kind: type[TextModel], config: Config, plugins: Plugins) -> dict[str, Any]:
    return {
        key: value
        for key, value in _comparable(kind, config, plugins).items()
        if key not in TUNABLE and not key.startswith(("training.", "search."))
    }


def _changed_settings(kind: type[TextModel], stored: Config, config: Config, plugins: Plugins) -> list[str]:
    before, now = (
        {key: value for key, value in _comparable(kind, each, plugins).items() if key not in ADJUSTABLE}
        for each in (stored, config)
    )
    return changes_between(before, now)


def _comparable(kind: type[TextModel], config: Config, plugins: Plugins) -> dict[str, Any]:
    """The settings that the kind reads; the backbone's name too, since another one means another kind."""
    return settings_read(kind, config, plugins) | {"backbone.name": config.backbone.name}


def _changed_origin(
    folder: RunFolder, setup: RunSetup, fingerprints: dict[str, Any], parent: RunFolder | None, config: Config
) -> list[str]:
    differences = []
    for part, now in fingerprints.items():
        before = setup.manifest["data"][part]
        if before != now:
            differences.append(
                f"the {part} data differs ({before['examples']} examples, now {now['examples']})"
            )
    if parent is not None and setup.manifest.get("init_from") != {
        "weights_sha256": parent.weights_checksum()
    }:
        differences.append(f"it did not start from the weights that are now in {parent.path}")
    steps_taken = folder.read_checkpoint()[1]["step"]
    if config.training.steps and steps_taken > config.training.steps:
        differences.append(f"it has already taken {steps_taken} steps")
    return differences
