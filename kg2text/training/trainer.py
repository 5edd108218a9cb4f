"""The training loop."""

import logging
import math
import signal
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import count
from random import Random

import torch
from torch import nn

from kg2text.errors import UserError
from kg2text.generation.generator import Generator
from kg2text.io.progress import progress_bar
from kg2text.models.base import Encoded
from kg2text.runs.devices import deterministic, explaining_memory
from kg2text.runs.folder import RunFolder
from kg2text.runs.log import TrainingLog
from kg2text.runs.processes import Processes
from kg2text.runs.weights import distinct_state
from kg2text.training.batches import TrainingBatches, validation_batches
from kg2text.training.corpus import Corpus
from kg2text.training.mean_loss import MeanLoss
from kg2text.training.optimizer import pack_state, unpack_state
from kg2text.training.schedule import Progress, late_dropout, learning_rate
from kg2text.training.signals import StopRequest, deferred_signals
from kg2text.training.step import Stepper
from kg2text.training.validation_bleu import ValidationBleu

logger = logging.getLogger(__name__)

LOG_EVERY_STEPS = 50
# For the last save and for the interpreter to exit.
CLOSING_SECONDS = 2.0
# About this many examples are decoded greedily in the time of a training step.
DECODED_PER_STEP = 20
MEMORY_ADVICE = (
    "start again with a lower training.batch_tokens or training.batch_size, "
    "or keep the batch and pass --resume with a higher training.micro_batches"
)


class Trainer:
    """Trains until the budget is spent or validation stops improving, from the checkpoint if there is one.

    Args:
        started: When the command began, on the clock of `time.monotonic`.
    """

    def __init__(
        self,
        generator: Generator,
        corpus: Corpus,
        folder: RunFolder,
        processes: Processes,
        started: float,
    ) -> None:
        model, config = generator.model, generator.config.training
        self.model, self.config, self.folder, self.processes = model, config, folder, processes
        self.batches = TrainingBatches(corpus.train, model, config)
        self.valid_batches = validation_batches(corpus.valid, model, config)
        self.valid_bleu = ValidationBleu(generator, corpus.valid) if config.select_by == "bleu" else None
        # A module of the user's that has another rate than the model's keeps it.
        self.least_dropout = generator.config.model.dropout
        self.dropouts = [
            m for m in model.modules() if isinstance(m, nn.Dropout) and m.p == self.least_dropout
        ]
        self.stepper = Stepper(model, config, processes)
        tensors, progress = processes.from_main(
            lambda: folder.read_checkpoint() if folder.has_started() else (self._pack(), {})
        )
        unpack_state(tensors, model, self.stepper.optimizer)
        self.progress = Progress(**progress)
        if not processes.from_main(folder.weights.exists):  # The next validation then writes them anew.
            self.progress = replace(self.progress, validated_step=0, best_loss=None, best_bleu=None)
        if self.progress.loss_scale:
            self.stepper.scaler.load_state_dict(self.progress.loss_scale)
        if progress:
            logger.info("resuming at step %d", self.progress.step)
        self.log = None
        if processes.is_main:
            self.log = TrainingLog(folder.log, self.progress.log_bytes, config.tensorboard)
        self._clock_zero = started - self.progress.seconds
        self._validation_seconds: float | None = None
        self._step_seconds = self._longest_wait = 0.0
        self._recent = MeanLoss()

    def run(self) -> None:
        """Ctrl-C or SIGTERM first saves the run, and then takes its usual course."""
        with deferred_signals() as stop:
            try:
                with deterministic(self.config.deterministic), explaining_memory(MEMORY_ADVICE):
                    self._loop(stop)
            except FloatingPointError:
                raise UserError(
                    f"training diverged at step {self.progress.step + 1}, and the saved weights are "
                    "untouched: start again with a lower training.learning_rate"
                ) from None
            finally:
                self._set_dropout(0.0)
                if self.log is not None:
                    self.log.close()

    def _loop(self, stop: StopRequest) -> None:
        progress, config = self.progress, self.config
        if progress.step == 0:
            progress.setup_seconds = time.monotonic() - self._clock_zero
        self._save()
        batches, spent = self._stream(), self._spent()
        validations = int(spent * config.validations)
        with progress_bar() as bar:
            task = bar.add_task("training", total=1.0)
            # Even a budget that set-up has used gets one step, so that the run can be loaded.
            while (spent < 1 or progress.step == 0) and not self._out_of_patience():
                loss = self._train_step(next(batches), learning_rate(config, spent, progress.step))
                spent = self._spent()
                bar.update(task, completed=spent, description=f"step {progress.step}, loss {loss:.3f}")
                if int(spent * config.validations) > validations:
                    validations = int(spent * config.validations)
                    self._validate(spent)
                elif progress.seconds - self._saved_at >= config.checkpoint_seconds:
                    self._save()
                if self._agreed(stop):
                    self._save()
                    logger.warning("stopped and saved at step %d: --resume continues the run", progress.step)
                    return
        if progress.validated_step < progress.step:
            self._validate(spent)
        if spent < 1:
            logger.info(
                "stopped early: %d validations without a better %s", config.patience, config.select_by
            )

    def _agreed(self, stop: StopRequest) -> bool:
        """Processes get a signal at different moments, and all must stop at the same step."""
        asking = torch.tensor(float(stop.number > 0), device=self.stepper.device)
        self.processes.add_up(asking)
        stopping = bool(asking)
        if stopping:
            stop.number = stop.number or signal.SIGTERM
        return stopping

    def _stream(self) -> Iterator[list[Encoded]]:
        for epoch in count(self.progress.epoch):
            asked = time.monotonic()
            for batch in self.batches.epoch(epoch, self.progress.texts_in_epoch):
                # Some batches wait for a whole pool to be encoded, which the time budget must allow for.
                self._longest_wait = max(self._longest_wait, time.monotonic() - asked)
                yield batch
                asked = time.monotonic()

    def _train_step(self, batch: list[Encoded], rate: float) -> float:
        progress, began = self.progress, time.monotonic()
        # Dropout follows from the step, so a checkpoint needs no random state.
        seed = Random(f"dropout {self.config.seed} {progress.step} {self.processes.rank}")
        torch.manual_seed(seed.getrandbits(63))
        self._set_dropout(late_dropout(self.config, self._epochs()))
        loss = self.stepper.train(batch, rate)

        progress.step += 1
        epochs, progress.texts_in_epoch = divmod(progress.texts_in_epoch + len(batch), len(self.batches))
        progress.epoch += epochs
        self._step_seconds = time.monotonic() - began
        self._recent.add(loss)
        if progress.step % LOG_EVERY_STEPS == 0:
            self._write("train", self._recent, learning_rate=rate)
            self._recent = MeanLoss()
        return loss.means()["loss"]

    def _set_dropout(self, rate: float) -> None:
        for module in self.dropouts:
            module.p = max(self.least_dropout, rate)

    def _epochs(self) -> float:
        return self.progress.epoch + self.progress.texts_in_epoch / len(self.batches)

    def _validate(self, spent: float) -> None:
        progress, began, mean = self.progress, time.monotonic(), MeanLoss()
        for batch in self.valid_batches:
            mean.add(self.stepper.evaluate(batch))
        loss = mean.means()["loss"]
        if not math.isfinite(loss):
            raise FloatingPointError
        self._require_finite()
        progress.validated_step = progress.step
        progress.validations_since_best += 1
        scores = {}
        if self.valid_bleu is None:
            best = progress.best_loss is None or loss < progress.best_loss
        else:
            scores["bleu"] = self.valid_bleu(self.processes)
            # A tie, as among the zeros of a young model, is decided by the loss.
            best = progress.best_loss is None or (scores["bleu"], -loss) > (
                progress.best_bleu,
                -progress.best_loss,
            )
        if best:
            progress.best_loss, progress.best_bleu = loss, scores.get("bleu")
            progress.validations_since_best = 0
            self.processes.from_main(lambda: self.folder.write_weights(distinct_state(self.model)))
        self._write("valid", mean, best=best, **scores)
        remark = f", BLEU {scores['bleu']:.1f}" if scores else ""
        remark += " (best)" if best else ""
        logger.info("step %d (%.0f%%): validation loss %.3f%s", progress.step, 100 * spent, loss, remark)
        self._save()
        self._validation_seconds = time.monotonic() - began

    def _write(self, event: str, mean: MeanLoss, **values: float) -> None:
        progress = self.progress
        epoch = round(self._epochs(), 3)
        seconds = round(time.monotonic() - self._clock_zero, 1)
        if self.log is not None:
            self.log.write(event, progress.step, epoch=epoch, seconds=seconds, **mean.means(), **values)

    def _save(self) -> None:
        self._require_finite()
        self._saved_at = self.progress.seconds = time.monotonic() - self._clock_zero
        if self.log is not None:
            self.progress.log_bytes = self.log.size()
            self.progress.loss_scale = self.stepper.scaler.state_dict()
            self.folder.write_checkpoint(self._pack(), asdict(self.progress))

    def _require_finite(self) -> None:
        """An update can overflow although its loss and gradient did not."""
        if not all(parameter.isfinite().all() for parameter in self.stepper.parameters):
            raise FloatingPointError

    def _pack(self) -> dict[str, torch.Tensor]:
        return pack_state(self.model, self.stepper.optimizer)

    def _spent(self) -> float:
        self.progress.seconds = time.monotonic() - self._clock_zero
        # Until one has been timed, take validation to cost a third of as many training steps.
        in_steps = len(self.valid_batches) / 3
        if self.valid_bleu is not None:
            in_steps += len(self.valid_bleu.examples) / DECODED_PER_STEP
        validation = self._validation_seconds or self._step_seconds * in_steps
        reserve = 1.2 * validation + self._longest_wait + self._step_seconds + CLOSING_SECONDS
        spent = self.progress.spent(self.config, len(self.batches), reserve)
        # Clocks differ, and all must take the same rate and stop at the same step.
        return self.processes.from_main(lambda: spent) if self.config.minutes else spent

    def _out_of_patience(self) -> bool:
        return (
            self.config.patience is not None and self.progress.validations_since_best >= self.config.patience
        )
