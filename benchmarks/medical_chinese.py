"""MedWriter's experiment in Chinese, on the passages of CMeIE with their own triples."""

from pathlib import Path

import typer

import kg2text
from benchmarks.table2 import run_tables

STEPS = 700
SETTINGS = {"training.batch_size": 32, "training.validations": 4, "search.no_repeat_ngram": 8}


def main(
    data: Path,
    out: Path = Path("runs"),
    steps: int = STEPS,
    paper_size: bool = False,
    shard: tuple[int, int] = (1, 1),
) -> None:
    """DATA is the folder with cmeie/."""
    parts = kg2text.split_examples(data / "cmeie/CMeIE_dev.json")
    run_tables("medical-chinese", parts, out, SETTINGS, steps, paper_size, shard)


if __name__ == "__main__":
    typer.run(main)
