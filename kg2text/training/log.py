"""The run's log: a line of JSON per event, and the same numbers for any trackers."""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from kg2text.models import LossTerm


class MeanLoss:
    """Adds up loss terms over batches."""

    def __init__(self) -> None:
        self.totals: dict[str, float] = {}
        self.items: Counter[str] = Counter()
        self.weights: dict[str, float] = {}

    def add(self, terms: Mapping[str, LossTerm]) -> None:
        for name, term in terms.items():
            self.totals[name] = self.totals.get(name, 0.0) + term.total.item()
            self.items[name] += term.items
            self.weights[name] = term.weight

    def means(self) -> dict[str, float]:
        """Each term per item, and as `loss` their weighted sum."""
        means = {name: total / self.items[name] for name, total in self.totals.items()}
        return {"loss": sum(self.weights[name] * mean for name, mean in means.items()), **means}


class TrainingLog:
    """Appends to the log, after dropping what was written past the checkpoint, at `size` bytes."""

    def __init__(self, path: Path, size: int, accelerator: Accelerator) -> None:
        self.path, self.accelerator = path, accelerator
        with path.open("ab") as file:
            file.truncate(min(size, file.tell()))

    def write(self, event: str, step: int, **values: Any) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"event": event, "step": step, **values}) + "\n")
        self.accelerator.log(
            {f"{event}/{name}": v for name, v in values.items() if isinstance(v, float)}, step
        )

    def size(self) -> int:
        return self.path.stat().st_size
