"""A WebNLG run fine-tuned on Rel2Text, beside the same run untuned and as many steps from scratch."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

import kg2text
from benchmarks.record import record
from kg2text.runs.allocator import reuse_freed_memory

STEPS, SEEDS = 100, 3


def main(run: Path, rel2text: Path) -> None:
    """RUN was trained on WebNLG. REL2TEXT is the folder with train.json and dev.json."""
    reuse_freed_memory()
    train, dev = (_read(rel2text / f"{part}.json") for part in ("train", "dev"))
    scores: dict[str, list[dict[str, float]]] = {"untuned": [_score(kg2text.load(run), dev)]}
    for name, parent in (("from scratch", None), ("fine-tuned", run)):
        for seed in range(SEEDS):
            with TemporaryDirectory() as scratch:
                generator = kg2text.train(train, scratch, steps=STEPS, seed=seed, init_from=parent)
            scores.setdefault(name, []).append(_score(generator, dev))
    record("fine-tuning", {"steps": STEPS, "by seed": scores})


def _score(generator: kg2text.Generator, dev: list[dict[str, Any]]) -> dict[str, float]:
    scores = kg2text.evaluate(generator.generate(dev, grounding=False), dev)["scores"]["all"]
    return {name: scores[name] for name in ("bleu", "chrf", "missing_entities")}


def _read(path: Path) -> list[dict[str, Any]]:
    return [
        {"triples": [re.split(r"<head>|<rel>|<tail>", row["in"])[1:]], "text": row["out"]}
        for row in json.loads(path.read_bytes())["data"]
    ]


if __name__ == "__main__":
    typer.run(main)
