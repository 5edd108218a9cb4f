"""The default recipe with each of several layers, and two controls, on the WebNLG 2017 test set."""

from pathlib import Path
from typing import Any

import typer

import kg2text
from benchmarks.record import record
from benchmarks.webnlg import TEST
from kg2text.runs.allocator import reuse_freed_memory

LAYERS = ("edge-attention", "gatv2", "gcn", "none")
STEPS = 1200
# The layer alone sees the edges, and the model alone writes. The tutorial's command has the same settings.
SETTINGS = {
    "model.track_facts": False,
    "training.joining": 0,
    "training.validations": 1,
    "search.grounding": False,
}


def main(webnlg: Path, out: Path = Path("runs/layers"), shard: tuple[int, int] = (1, 1)) -> None:
    """WEBNLG is the folder with train/, dev/ and test/."""
    reuse_freed_memory()
    summary = kg2text.compare(
        webnlg / "train",
        webnlg / TEST,
        out,
        valid=webnlg / "dev",
        layers=LAYERS,
        also=[{"graph.shuffle_edges": True}],
        settings=SETTINGS,
        steps=STEPS,
        protocol="webnlg2017",
        shard=shard,
    )
    if summary is not None:
        record("layers", bleu_only(summary))


def bleu_only(summary: dict[str, Any]) -> dict[str, Any]:
    """The part of a comparison that the docs show."""
    for row in summary["rows"]:
        row["groups"] = {
            group: {key: scores[key] for key in ("bleu", "bleu_spread", "bleu_by_seed", "p_value")}
            for group, scores in row["groups"].items()
        }
    return summary


if __name__ == "__main__":
    typer.run(main)
