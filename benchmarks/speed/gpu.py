"""The measurements that need a CUDA device."""

import os
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from unittest.mock import patch

import torch

from benchmarks.speed.layer import layer_rows
from benchmarks.speed.measure import Row, alternate
from benchmarks.speed.medwriter import encoder_rows, paper_model
from graphs.ops import scatter, scatter_backend
from kg2text.config import updated
from kg2text.data.example import Example
from kg2text.runs.processes import Processes
from kg2text.training.batches import TrainingBatches
from kg2text.training.step import Stepper

ABSTRACTS = 40_960  # As many as the MedWriter paper trains on.
# An epoch that takes longer is cut short, and its time is scaled up.
MAX_EPOCH_SECONDS = 120.0


def kernel_rows(examples: list[Example], device: torch.device, triton: bool) -> Iterator[Row]:
    with patch.dict(os.environ, GRAPHS_TRITON=str(int(triton))):
        yield from layer_rows(device)
        yield from layer_rows(device, hub=True, dtype=torch.bfloat16)
        if examples:
            yield from encoder_rows(examples, device)


def scatter_rows(device: torch.device, rounds: int = 201) -> Iterator[Row]:
    """The decoder's scatter max, for 256 hypotheses with 80 input tokens.

    The sum is not timed, because torch-scatter only calls torch for it.
    """
    if scatter_backend(device) == "torch":
        print("torch-scatter is not installed with CUDA support, so its row is left out", file=sys.stderr)
        return
    values, ids = torch.rand(256, 80, device=device), torch.randint(80, (256, 80), device=device)
    contenders = {
        "ours": lambda _: scatter(values, ids, 80, dim=1, reduce="max", backend="torch_scatter"),
        "peer": lambda _: scatter(values, ids, 80, dim=1, reduce="max", backend="torch"),
    }
    seconds = alternate(contenders, rounds, device)
    yield Row.of("scatter max (torch-scatter)", "torch", seconds["ours"], seconds["peer"])


def epoch_rows(examples: list[Example], device: torch.device) -> Iterator[Row]:
    """A first epoch in bf16, including the time to encode its examples."""
    model, config = paper_model(examples, device)
    training = updated(config.training, {"precision": "bf16"})
    stepper = Stepper(model, training, Processes())
    corpus = list(islice(cycle(examples), ABSTRACTS))
    began, done = time.perf_counter(), 0
    for batch in TrainingBatches(corpus, model, training).epoch(0):
        stepper.train(batch, training.learning_rate)  # It waits for the device, to read the loss.
        done += len(batch)
        seconds = time.perf_counter() - began
        if seconds > MAX_EPOCH_SECONDS:
            break
    work = "medwriter epoch" if done == ABSTRACTS else f"medwriter epoch, scaled up from {done:,} abstracts"
    yield Row.alone(work, [seconds * ABSTRACTS / done])
