"""The structure benchmark for several layers, with the defaults of `compare --benchmark structure`."""

from pathlib import Path

import typer

import kg2text
from benchmarks.record import record
from kg2text.runs.allocator import reuse_freed_memory

LAYERS = ("edge-attention", "gatv2", "gcn", "sage", "gin", "none")


def main(out: Path = Path("runs/structure"), shard: tuple[int, int] = (1, 1)) -> None:
    reuse_freed_memory()
    summary = kg2text.compare(out=out, benchmark="structure", layers=LAYERS, shard=shard)
    if summary is not None:
        record("structure", summary)


if __name__ == "__main__":
    typer.run(main)
