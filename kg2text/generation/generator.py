"""Writing texts with a trained run."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import torch

from graphs.nn import Layer
from kg2text.config import Config, SearchConfig, updated
from kg2text.data.batching import bucket
from kg2text.data.example import UNREAD_FIELDS, Example
from kg2text.data.fingerprint import fingerprint
from kg2text.data.prediction import Prediction
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.errors import UserError
from kg2text.faithfulness import KnownNames, Support
from kg2text.generation.finishing import finish
from kg2text.generation.grounding import Grounding
from kg2text.generation.lexicon import TrainingLexicon
from kg2text.io.progress import progress_bar
from kg2text.models.base import Encoded, TextModel
from kg2text.models.kinds import settings_read
from kg2text.models.plugins import ModuleFactory, Plugins, Transform
from kg2text.runs.devices import choose_device, deterministic, explaining_memory
from kg2text.runs.folder import RunFolder, RunSetup
from kg2text.runs.plugins import require_same_code, resolve_plugins
from kg2text.runs.processes import Processes, launched
from kg2text.runs.weights import distinct_state, load_state, rebuild_model
from kg2text.search import Constraint, Hypothesis, NoRepeatedNgrams, SearchState, beam_search, sample

logger = logging.getLogger(__name__)

# Inputs with more nodes than this get smaller batches, so that memory stays level.
USUAL_SIZE = 128
# Inputs are encoded and sorted by size this many at a time.
POOL_SIZE = 4096


class Generator:
    """A model with its settings, ready to write. `load`, `train` and `create` return one.

    Attributes:
        model: The PyTorch module.
        config: The settings that it was made with.
        lexicon: The names and wordings of its training data, for grounding and `describe`.
        processes: The processes that share the work of every call.
        plugins: The user's own parts that the model was built with.
    """

    def __init__(
        self,
        model: TextModel,
        config: Config,
        lexicon: TrainingLexicon | None = None,
        processes: Processes | None = None,
        plugins: Plugins | None = None,
    ) -> None:
        self.model = model.eval()
        self.config = config
        self.lexicon = lexicon or TrainingLexicon(KnownNames())
        self.processes = processes or Processes()
        self.plugins = plugins or Plugins(config.model.layer)

    def generate(self, examples: CorpusSource, batch_size: int = 64, **search: Any) -> list[Prediction]:
        """One prediction per example, in their order.

        Args:
            examples: A file, a folder, or examples or dicts. Their texts are not read.
            batch_size: Changes speed and memory, not the texts.
            search: Any `search` setting, such as `beam_size`, `n_best`, `top_k` or `grounding`.
        """
        if batch_size < 1:
            raise UserError(f"batch_size must be at least 1, not {batch_size}")
        config = self._search_config({key: value for key, value in search.items() if value is not None})
        inputs = [example.model_copy(update={"text": ()}) for example in read_examples(examples)]
        self._note_unread(inputs)
        if self.model.max_positions is not None:
            for example in inputs:  # One that is too long should not fail after hours of writing.
                self.model.encode(example)
        if self.processes.size > 1:
            self.processes.require_same((fingerprint(inputs, ignoring=()), config), "inputs or settings")

        mine = self.processes.share(range(len(inputs)))
        written: dict[int, Prediction] = {}
        advice = "lower the batch size (--batch-size) or the beam size (--beam-size)"
        with (
            progress_bar() as bar,
            deterministic(self.config.training.deterministic),
            explaining_memory(advice),
            _evaluating(self.model),
        ):
            task = bar.add_task("writing", total=len(mine))
            for rows, encoded in self._batches(inputs, mine, batch_size):
                batch = [inputs[row] for row in rows]
                supports = [Support(example, self.lexicon.names) for example in batch]
                found = self._search(batch, encoded, supports, config)
                for place, row in enumerate(rows):
                    written[row] = finish(batch[place], encoded[place], supports[place], found[place], config)
                bar.advance(task, len(rows))
        predictions = {row: one for part in self.processes.gather(written) for row, one in part.items()}
        if cut := sum(prediction.truncated for prediction in predictions.values()):
            logger.warning("%d texts were cut at the length limit and are marked as truncated", cut)
        return [predictions[row] for row in range(len(inputs))]

    def save(self, folder: str | Path) -> None:
        """Writes the model as it is now into a new run folder, for `load` and for `train(init_from=...)`."""
        target, setup = RunFolder(folder), self.run_setup()
        if target.path.exists() and not (target.path.is_dir() and not any(target.path.iterdir())):
            raise UserError(f"{target.path} exists and is not an empty folder: choose another")
        weights = distinct_state(self.model)
        try:
            with torch.random.fork_rng(devices=[]):
                load_state(type(self.model).rebuild(self.config, self.plugins, setup.definition), weights)
        except UserError as error:
            raise UserError(f"the saved run would not load; merge or remove added modules: {error}") from None
        place = target.path.resolve()
        place.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=place.parent) as scratch:  # The run appears only once it is whole.
            draft = RunFolder(Path(scratch, "run"))
            draft.path.mkdir()
            draft.write_setup(setup)
            draft.write_weights(weights)
            if place.exists():
                place.rmdir()
            draft.path.rename(place)

    def run_setup(self) -> RunSetup:
        """What a run folder holds of this generator beside its weights."""
        model = self.model
        manifest = {
            "kind": model.kind,
            "parameters": sum(parameter.numel() for parameter in model.parameters()),
            "edge_inputs": model.used_edge_inputs(),
            "code": self.plugins.code_hashes,
        }
        settings = settings_read(type(model), self.config, self.plugins)
        return RunSetup(manifest, settings, model.definition(), self.lexicon.to_dict())

    def _batches(
        self, inputs: Sequence[Example], rows: Sequence[int], batch_size: int
    ) -> Iterator[tuple[list[int], list[Encoded]]]:
        for start in range(0, len(rows), POOL_SIZE):
            pool = rows[start : start + POOL_SIZE]
            encoded = [self.model.encode(inputs[row]) for row in pool]
            for places in bucket([item.size for item in encoded], batch_size, batch_size * USUAL_SIZE):
                yield [pool[place] for place in places], [encoded[place] for place in places]

    def _search_config(self, changes: dict[str, Any]) -> SearchConfig:
        if "beam_size" in changes:
            if "top_k" in changes or "top_p" in changes:
                raise UserError(
                    "beam_size applies to beam search, and top_k and top_p to sampling: choose one"
                )
            # Asking for a beam overrules a run that samples by default.
            changes = {"top_k": None, "top_p": None, "temperature": 1.0} | changes
        if "max_length" in changes:  # A limit that is asked for holds for inputs of any size.
            changes = {"max_length_per_triple": 0} | changes
        return updated(self.config.search, changes)

    @torch.inference_mode()
    def _search(
        self,
        examples: Sequence[Example],
        encoded: Sequence[Encoded],
        supports: Sequence[Support],
        config: SearchConfig,
    ) -> list[list[Hypothesis]]:
        if config.max_length is None:
            raise UserError("the run's settings have no search.max_length: pass max_length")
        constraints: list[list[Constraint]] = [[] for _ in examples]
        for rules, example, item, support in zip(constraints, examples, encoded, supports, strict=True):
            if config.no_repeat_ngram:
                rules.append(NoRepeatedNgrams(config.no_repeat_ngram, item.labels))
            if config.grounding:
                rules.append(Grounding(example, item, support, self.model.end_id))
        batch = self.model.collate(encoded)
        limits = [
            min(
                max(config.max_length, config.max_length_per_triple * len(set(example.triples))),
                item.max_new_tokens,
            )
            for example, item in zip(examples, encoded, strict=True)
        ]
        state = SearchState(self.model, batch, constraints, limits, config.length_penalty)
        if not config.samples:
            return beam_search(state, config.beam_size)
        # Seeded by the input and not by its position, so that a text does not depend on its neighbours.
        randoms = [Random(f"{config.seed} {e.model_dump_json(exclude=set(UNREAD_FIELDS))}") for e in examples]
        return sample(state, randoms, config.n_best, config.top_k, config.top_p, config.temperature)

    def _note_unread(self, examples: Sequence[Example]) -> None:
        model = self.config.model
        if model.encoder == "none" and any(example.names for example in examples):
            logger.info("this run reads keywords only; where there are none, the entities stand in for them")
        if not model.topic_encoder and any(example.keywords for example in examples):
            logger.info("this run was trained without keywords, so it reads them as entities")


def load(
    run: str | Path,
    device: str | torch.device | None = None,
    layer: Layer | None = None,
    transform: Transform | str | None = None,
    distributed: bool = False,
    *,
    encoder: ModuleFactory | str | None = None,
    decoder: ModuleFactory | str | None = None,
) -> Generator:
    """Opens a run folder.

    Args:
        device: Such as `cpu` or `cuda:1`; by default CUDA if there is one.
        layer, transform, encoder, decoder: A run never imports code, so one that was trained with parts of
            your own needs them again.
        distributed: Share the work among the processes of `torchrun` or `accelerate launch`. All must then
            make the same calls, and each gets every prediction.
    """
    folder = RunFolder(run)
    processes = launched() if distributed else Processes()
    device = choose_device(device, processes)
    setup, weights = processes.from_main(lambda: (folder.read_setup(), folder.read_weights()))
    config = setup.config
    given = {"layer": layer, "transform": transform, "encoder": encoder, "decoder": decoder}
    plugins = resolve_plugins(config, given)
    require_same_code(setup.manifest.get("code", {}), plugins)
    model = rebuild_model(folder, setup, config, plugins)
    load_state(model, weights)
    with explaining_memory("choose a larger one with --device, or the CPU"):
        return Generator(model.to(device), config, TrainingLexicon.of_run(folder, setup), processes, plugins)


@contextmanager
def _evaluating(model: TextModel) -> Iterator[None]:
    """Turns dropout off, since a user's own loop may have left the model in training mode."""
    was_training = model.training
    model.eval()
    try:
        yield
    finally:
        model.train(was_training)
