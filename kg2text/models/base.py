"""What the trainer and the generator need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from torch import Tensor, nn

from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.search import Step


class LossTerm(NamedTuple):
    """What a sum of the loss is divided by, and its weight in the whole."""

    items: int
    weight: float = 1.0


def likelihood_terms(tokens: int, smoothing: float, weight: float = 1.0) -> dict[str, LossTerm]:
    """With label smoothing, the plain negative log-likelihood is only reported."""
    if smoothing:
        return {"nll": LossTerm(tokens, weight=0.0), "smoothed": LossTerm(tokens, weight)}
    return {"nll": LossTerm(tokens, weight)}


def likelihood_sums(loss: Tensor, nll: Tensor, smoothing: float) -> dict[str, Tensor]:
    return {"nll": nll, "smoothed": loss} if smoothing else {"nll": loss}


class TooLongError(UserError):
    """An example does not fit the model's positions."""


class Encoded(Protocol):
    """An example as a model reads it."""

    @property
    def size(self) -> int:
        """Its cost in a batch, in nodes and tokens."""

    @property
    def labels(self) -> Sequence[Sequence[int]]:
        """The token ids of each keyword, entity and relation."""

    @property
    def names(self) -> Sequence[Sequence[int]]:
        """Those of each keyword and entity."""

    @property
    def max_new_tokens(self) -> int:
        """The most tokens that the model can write for it."""

    def decode(self, ids: Sequence[int]) -> str: ...

    def piece(self, token: int) -> str:
        """What one token adds to a text, with the space before it if it starts a word."""


class TextModel(nn.Module, ABC):
    """A model encodes and collates its own examples, and is `Steppable` for search."""

    end_id: int
    label_smoothing: float
    num_distractors = 0

    @property
    def smoothing(self) -> float:
        """Validation reports the plain likelihood."""
        return self.label_smoothing if self.training else 0.0

    @abstractmethod
    def encode(self, example: Example, token_dropout: Random | None = None) -> Encoded:
        """Encodes the input, and the first text if there is one.

        Args:
            token_dropout: If given, draws input tokens to treat as unknown, to practise copying those.

        Raises:
            TooLongError: Nothing is ever cut to fit.
        """

    def with_distractors(self, item: Any, texts: Iterable[str], random: Random) -> Encoded:
        """Sets the first `num_distractors` of `texts` that fit beside the item's own text."""
        return item

    def used_edge_inputs(self) -> list[str] | None:
        """The edge inputs that change the layer's output, or None without a graph encoder."""
        return None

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
