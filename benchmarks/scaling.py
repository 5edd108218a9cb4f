"""What ten times the nodes, text length and examples cost, and the memory for 400,000 abstracts."""

import json
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import typer

import kg2text
from benchmarks.footprint import footprint
from benchmarks.record import record
from benchmarks.speed.__main__ import AGENDA
from benchmarks.speed.levi import random_triples
from benchmarks.speed.measure import CPU, alternate, median_ratio, peak_megabytes
from graphs import LeviTransform
from graphs.nn import GraphEncoder
from kg2text.data.example import Example
from kg2text.recipes import load_recipe
from kg2text.runs.allocator import reuse_freed_memory
from kg2text.runs.processes import Processes
from kg2text.training.batches import TrainingBatches
from kg2text.training.step import Stepper

ABSTRACTS = 400_000
# A model so small that its own memory is negligible, and enough steps to fill the cache of encoded examples.
SETTINGS = (
    "model.channels=8",
    "model.hidden_channels=8",
    "model.encoder_layers=1",
    "tokenizer.vocab_size=100",
    "training.batch_size=256",
    "training.steps=200",
    "training.substitution=0.01",
    "training.validations=1",
)
app = typer.Typer(add_completion=False)


@app.command()
def growth(data: Path, rounds: int = 3) -> None:
    """The factors by which time and memory grow with ten times the input. DATA has agenda/."""
    reuse_freed_memory()
    examples, config = kg2text.read_examples(data / AGENDA), load_recipe("medwriter-small")
    model = kg2text.create(examples, recipe="medwriter-small", device="cpu").model
    stepper = Stepper(model, config.training, Processes())
    encoder = GraphEncoder(128, 2, "edge-attention")

    def nodes(triples: int) -> Callable[..., Any]:
        graph = LeviTransform()(random_triples(triples))
        x = torch.randn(graph.num_nodes, 128)
        return lambda *_: encoder(x, graph).square().sum().backward()

    def words(count: int) -> Callable[..., Any]:
        texts = ((" ".join(islice(cycle(e.text[0].split()), count)),) for e in examples)
        batch = [e.model_copy(update={"text": text}) for e, text in zip(examples[:8], texts, strict=False)]
        return lambda *_: stepper.train([model.encode(example) for example in batch], 0.0)

    def epoch(count: int) -> Callable[..., Any]:
        def run(*_: int) -> None:
            for batch in TrainingBatches(examples[:count], model, config.training).epoch(0):
                stepper.train(batch, 0.0)

        return run

    factors = {}
    for name, build, size in (("triples", nodes, 2000), ("words", words, 80), ("examples", epoch, 20)):
        small, large = build(size), build(10 * size)
        seconds = alternate({"small": small, "large": large}, rounds, CPU)
        least, most = (peak_megabytes(work, CPU) for work in (small, large))
        time = median_ratio(seconds["large"], seconds["small"])
        factors[name] = {
            "from": size,
            "to": 10 * size,
            "time": round(time, 1),
            "memory": round(most / least, 1),
        }
        print(name, factors[name])
    record("scaling-growth", factors)


@app.command()
def corpus(data: Path) -> None:
    """The peak memory of `kg2text train` on AGENDA's abstracts, repeated with a number in each input."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "abstracts.jsonl")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(_copies(kg2text.read_examples(data / AGENDA)))
        options = ["--out", f"{scratch}/run", "--recipe", "medwriter"]
        options += [f"--set={setting}" for setting in SETTINGS]
        gigabytes = footprint("train", path, *options).peak_bytes / 1e9
    record("scaling-corpus", {"abstracts": ABSTRACTS, "settings": SETTINGS, "peak_gb": round(gigabytes, 2)})


def _copies(examples: list[Example]) -> Iterator[str]:
    for number, example in enumerate(islice(cycle(examples), ABSTRACTS)):
        changes = {"id": str(number), "keywords": [f"{example.keywords[0]} {number}"]}
        yield json.dumps(example.to_dict() | changes) + "\n"


if __name__ == "__main__":
    app()
