"""What each choice in the default recipe is worth, on the WebNLG 2017 dev set.

The dev set has no unseen categories, so two are left out of training to stand for them: those whose relations
the other categories share least.
"""

from pathlib import Path

import typer

import kg2text
from benchmarks.layers import bleu_only
from benchmarks.record import record
from kg2text.runs.allocator import reuse_freed_memory

HELD_OUT = ("SportsTeam", "WrittenWork")
STEPS = 400
ALTERNATIVES = (
    {"model.decoder": "gru"},
    {"training.optimizer": "adamw", "training.learning_rate": 3e-3},
    {"model.track_mentions": False},
    {"training.substitution": 0.0},
)


def main(webnlg: Path, out: Path = Path("runs/design"), shard: tuple[int, int] = (1, 1)) -> None:
    """WEBNLG is the folder with train/, dev/ and test/."""
    reuse_freed_memory()
    train, dev = (kg2text.read_examples(webnlg / part) for part in ("train", "dev"))
    summary = kg2text.compare(
        [example for example in train if example.group not in HELD_OUT],
        [e.model_copy(update={"group": "unseen" if e.group in HELD_OUT else "seen"}) for e in dev],
        out,
        valid=[example for example in dev if example.group not in HELD_OUT],
        also=ALTERNATIVES,
        settings={"training.validations": 1, "search.grounding": False},
        seeds=2,
        steps=STEPS,
        protocol="webnlg2017",
        shard=shard,
    )
    if summary is not None:
        record("design", bleu_only(summary))


if __name__ == "__main__":
    typer.run(main)
