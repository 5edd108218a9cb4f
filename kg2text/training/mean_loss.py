"""The loss over several batches."""

from collections.abc import Mapping, Sequence
from typing import Self

from kg2text.models.base import LossTerm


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
