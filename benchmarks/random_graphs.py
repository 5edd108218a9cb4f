"""The default recipe on random graphs of up to 6 triples, and how it holds on larger ones."""

from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

import kg2text
from benchmarks.record import record
from kg2text.cli.options import parse_settings
from kg2text.data.structure.grammar import share_right
from kg2text.data.structure.tasks import examples_of, random_graph
from kg2text.runs.allocator import reuse_freed_memory

STEPS, LARGEST_TRAINED, SIZES, TESTED = 1000, 6, (3, 6, 12, 24), 200


def main(
    part: str = "test",
    seed: int = 0,
    name: str = "random-graphs",
    settings: Annotated[list[str] | None, typer.Option("--set")] = None,
) -> None:
    """PART seeds the graphs that are scored: use another than test while tuning."""
    reuse_freed_memory()
    train = examples_of(
        lambda random: random_graph(random.randint(1, LARGEST_TRAINED), random), 8000, "train"
    )
    changes = parse_settings(settings)
    with TemporaryDirectory() as scratch:
        generator = kg2text.train(train, Path(scratch), settings=changes, steps=STEPS, seed=seed)
    rows: dict[int, Any] = {}
    for size in SIZES:
        examples = examples_of(partial(random_graph, size), TESTED, f"{part} {size}")
        predictions = generator.generate(examples, grounding=False)
        shares = [share_right(p.text, e.text[0]) for p, e in zip(predictions, examples, strict=True)]
        rows[size] = {
            "facts": round(100 * fmean(shares), 1),
            "texts": round(100 * shares.count(1) / TESTED, 1),
        }
        print(size, rows[size])
    record(name, {"steps": STEPS, "seed": seed, "part": part, "settings": changes, "right, by triples": rows})


if __name__ == "__main__":
    typer.run(main)
