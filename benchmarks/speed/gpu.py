"""What is measured on CUDA alone."""

import os
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from unittest.mock import patch

import torch

from benchmarks.speed.layer import layer_rows
from benchmarks.speed.measure import Row, alternate
from benchmarks.speed.medwriter import WORDS, paper_model
from graphs.ops import scatter, scatter_backends
from kg2text.config import updated
from kg2text.data.example import Example
from kg2text.processes import Processes
from kg2text.training.batches import TrainingBatches
from kg2text.training.step import Stepper

ABSTRACTS, EPOCH_SECONDS = 40_960, 60.0
# A slow epoch is cut short and scaled up, so that the whole command keeps to its time.
PATIENCE_SECONDS = 120.0


def triton_rows(device: torch.device) -> Iterator[Row]:
    with patch.dict(os.environ, GRAPHS_TRITON="1"):
        yield from layer_rows(device)


def scatter_rows(device: torch.device, rounds: int = 201) -> Iterator[Row]:
    """The copy head's scatter for 256 hypotheses, if torch-scatter is there to compare."""
    if len(scatter_backends()) > 1:
        mass, ids = torch.rand(256, 80, device=device), torch.randint(WORDS, (256, 80), device=device)

        def run(backend: str, _: int) -> None:
            scatter(mass, ids, WORDS, dim=1, backend=backend)

        seconds = alternate({backend: partial(run, backend) for backend in scatter_backends()}, rounds)
        yield Row.of("copy scatter (torch-scatter)", "torch", seconds["torch_scatter"], seconds["torch"], 1)


def epoch_rows(examples: list[Example], device: torch.device) -> Iterator[Row]:
    """A first epoch in bf16, with the encoding of its examples."""
    model, config = paper_model(examples, device)
    training = updated(config.training, {"precision": "bf16"})
    stepper, corpus = Stepper(model, training, Processes()), list(islice(cycle(examples), ABSTRACTS))
    began, done = time.perf_counter(), 0
    for batch in TrainingBatches(corpus, model, training).epoch(0):
        stepper.train(batch, training.learning_rate)  # It waits for the device, to read the loss.
        done += len(batch)
        if (seconds := time.perf_counter() - began) > PATIENCE_SECONDS:
            break
    work = "medwriter epoch" if done == ABSTRACTS else f"medwriter epoch, scaled up from {done:,} abstracts"
    yield Row.of(work, "allowance", [seconds * ABSTRACTS / done], [EPOCH_SECONDS], 1)
