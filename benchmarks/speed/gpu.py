"""What is measured on CUDA alone."""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from unittest.mock import patch

import torch

from benchmarks.speed.layer import layer_rows
from benchmarks.speed.measure import Row, alternate
from benchmarks.speed.medwriter import WORDS, encoder_rows, paper_model
from graphs.ops import scatter, scatter_backends
from graphs.ops.scatter import Reduce
from kg2text.config import updated
from kg2text.data.example import Example
from kg2text.runs.processes import Processes
from kg2text.training.batches import TrainingBatches
from kg2text.training.step import Stepper

ABSTRACTS, EPOCH_SECONDS = 40_960, 60.0
# A slow epoch is cut short and scaled up, so that the whole command keeps to its time.
PATIENCE_SECONDS = 120.0


def kernel_rows(device: torch.device, triton: bool, examples: list[Example]) -> Iterator[Row]:
    with patch.dict(os.environ, GRAPHS_TRITON=str(int(triton))):
        yield from layer_rows(device)
        yield from layer_rows(device, hub=True, dtype=torch.bfloat16)
        if examples:
            yield from encoder_rows(examples, device)


def scatter_rows(device: torch.device, rounds: int = 201) -> Iterator[Row]:
    """The decoder's two scatters, for 256 hypotheses with 80 input tokens."""
    if len(scatter_backends()) == 1:
        print("torch-scatter is not installed, so the scatter rows are left out", file=sys.stderr)
        return
    cases: dict[Reduce, int] = {"sum": WORDS, "max": 80}
    for reduce, size in cases.items():
        values, ids = torch.rand(256, 80, device=device), torch.randint(size, (256, 80), device=device)
        calls = {name: partial(scatter, values, ids, size, 1, reduce, name) for name in scatter_backends()}
        seconds = alternate(
            {name: partial(lambda call, _: call(), call) for name, call in calls.items()}, rounds
        )
        yield Row.of(
            f"scatter {reduce} (torch-scatter)", "torch", seconds["torch_scatter"], seconds["torch"], None
        )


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
