"""What the trainer and the generator need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from torch import Tensor, nn

from kg2text.data.example import Example
from kg2text.search import Step


class LossTerm(NamedTuple):
    """What a sum of the loss is divided by, and its weight in the whole."""

    items: int
    weight: float = 1.0


class Encoded(Protocol):
    """An example as a model reads it."""

    @property
    def size(self) -> int:
        """Its cost in a batch, in nodes and tokens."""

    @property
    def labels(self) -> Sequence[Sequence[int]]:
        """The token ids of each keyword, entity and relation."""

    def decode(self, ids: Sequence[int]) -> str: ...


class TextModel(nn.Module, ABC):
    """A model encodes and collates its own examples, and is `Steppable` for search."""

    end_id: int

    @abstractmethod
    def encode(self, example: Example, forget: Random | None = None) -> Encoded:
        """Encodes the input, and the first text if there is one.

        Args:
            forget: If given, picks input tokens to treat as unknown, so that copying those is practised.
        """

    @abstractmethod
    def collate(self, encoded: Sequence[Any]) -> Any:
        """A batch on the model's device."""

    @abstractmethod
    def forward(self, batch: Any) -> dict[str, Tensor]:
        """The named sums of the loss."""

    @abstractmethod
    def loss_terms(self, encoded: Sequence[Any]) -> dict[str, LossTerm]:
        """Their counts, known beforehand so that a step can be split among passes and processes."""

    @abstractmethod
    def start(self, batch: Any) -> Any: ...

    @abstractmethod
    def step(self, state: Any, tokens: Tensor | None) -> tuple[Step, Any]: ...

    @abstractmethod
    def reorder(self, state: Any, rows: Tensor) -> Any: ...
