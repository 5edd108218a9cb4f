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

STEPS = 100


def main(run: Path, rel2text: Path) -> None:
    """RUN was trained on WebNLG. REL2TEXT is the folder with train.json and dev.json."""
    reuse_freed_memory()
    train, dev = (_read(rel2text / f"{part}.json") for part in ("train", "dev"))
    with TemporaryDirectory() as scratch:
        systems = {
            "from scratch": kg2text.train(train, Path(scratch, "new"), steps=STEPS),
            "untuned": kg2text.load(run),
            "fine-tuned": kg2text.train(train, Path(scratch, "tuned"), steps=STEPS, init_from=run),
        }
    rows = {}
    for name, generator in systems.items():
        scores = kg2text.evaluate(generator.generate(dev, grounding=False), dev)["scores"]["all"]
        rows[name] = {key: scores[key] for key in ("bleu", "missing_entities")}
    record("fine-tuning", {"steps": STEPS, "rows": rows})


def _read(path: Path) -> list[dict[str, Any]]:
    return [
        {"triples": [re.split(r"<head>|<rel>|<tail>", row["in"])[1:]], "text": row["out"]}
        for row in json.loads(path.read_bytes())["data"]
    ]


if __name__ == "__main__":
    typer.run(main)
