"""The run's log: a line of JSON per event, and the same numbers for TensorBoard."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from kg2text.models import LossTerm


class MeanLoss:
    """Adds up loss terms over batches."""

    def __init__(self) -> None:
        self.terms: dict[str, LossTerm] = {}
        self.totals: dict[str, float] = {}

    @classmethod
    def of(cls, terms: Mapping[str, LossTerm], totals: Sequence[float]) -> Self:
        mean = cls()
        mean.terms, mean.totals = dict(terms), dict(zip(terms, totals, strict=True))
        return mean

    def add(self, other: "MeanLoss") -> None:
        for name, term in other.terms.items():
            self.terms[name] = term._replace(items=term.items + self.terms.get(name, LossTerm(0)).items)
            self.totals[name] = self.totals.get(name, 0.0) + other.totals[name]

    def means(self) -> dict[str, float]:
        """Each term per item, and as `loss` their weighted sum."""
        means = {name: total / self.terms[name].items for name, total in self.totals.items()}
        return {"loss": sum(self.terms[name].weight * mean for name, mean in means.items()), **means}


class TrainingLog:
    """Appends to the log, after dropping what was written past the checkpoint, at `size` bytes."""

    def __init__(self, path: Path, size: int, tensorboard: bool) -> None:
        self.path, self.board = path, None
        with path.open("ab") as file:
            file.truncate(min(size, file.tell()))
        if tensorboard:
            from torch.utils.tensorboard import SummaryWriter

            self.board = SummaryWriter(path.parent / "tensorboard")

    def write(self, event: str, step: int, **values: Any) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"event": event, "step": step, **values}) + "\n")
        for name, value in values.items():
            if self.board is not None and isinstance(value, float):
                self.board.add_scalar(f"{event}/{name}", value, step)

    def size(self) -> int:
        return self.path.stat().st_size

    def close(self) -> None:
        if self.board is not None:
            self.board.close()
