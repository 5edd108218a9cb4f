"""The contract of a model kind: what the trainer, search and the run folder need of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Sized
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import torch
from torch import Tensor, nn

from graphs.nn import GraphEncoder
from kg2text.config import Config
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.models.nested import to_device
from kg2text.models.plugins import Plugins
from kg2text.models.vocabulary import PAD
from kg2text.search import Step

# What a run stores of a model beside its settings and weights: JSON by file name, such as "tokenizer".
Definition = dict[str, dict[str, Any]]


class LossTerm(NamedTuple):
    """What a sum of the loss is divided by, and its weight in the whole."""

    items: int
    weight: float = 1.0


def weighted_loss(sums: Mapping[str, Tensor], terms: Mapping[str, LossTerm]) -> Tensor:
    return torch.stack([term.weight * sums[name] / term.items for name, term in terms.items()]).sum()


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
    def target(self) -> Sized:
        """The ids of its text with the end token; empty if it has no text."""

    @property
    def labels(self) -> Sequence[Sequence[int]]:
        """The token ids of each keyword, entity and relation."""

    @property
    def names(self) -> Sequence[Sequence[int]]:
        """The token ids of each keyword and entity."""

    @property
    def max_new_tokens(self) -> int:
        """The most tokens that the model can write for it."""

    def decode(self, ids: Sequence[int]) -> str: ...

    def piece(self, token: int) -> str:
        """What one token adds to a text, with the space before it if it starts a word."""


class Featurizer(Protocol):
    """Turns examples into batches on the CPU. It holds no weights, so data-loader workers get it cheaply."""

    def encode(self, example: Example, token_dropout: Random | None = None) -> Encoded:
        """Encodes the input, and the first text if there is one.

        Args:
            token_dropout: If given, draws input tokens to treat as unknown, to practise copying those.

        Raises:
            TooLongError: The example does not fit the model. Nothing is ever cut to fit.
        """

    def collate(self, encoded: Sequence[Any]) -> Any:
        """Joins encoded examples into a batch."""

    def count_tokens(self, text: str) -> int: ...


class VocabularyExtension(NamedTuple):
    """A definition whose vocabulary has gained tokens, and the id of the first of them."""

    definition: Definition
    first_id: int


class TextModel(nn.Module, ABC):
    """A kind of model. Every kind shares one trainer, one search and one run folder.

    Attributes:
        end_id: The token that ends a text.
        max_positions: The most tokens that the model can read, if it has a limit.
        num_distractors: How many wrong texts a training item needs beside its own.
    """

    kind: ClassVar[str]
    featurizer: Featurizer
    end_id: int
    label_smoothing: float
    max_positions: int | None = None
    num_distractors = 0

    # Creating, saving and loading.

    @classmethod
    @abstractmethod
    def own_settings(cls, config: Config, plugins: Plugins) -> set[str]:
        """The settings that this kind reads under `config`, beside those that every kind reads."""

    @classmethod
    def fit_to_data(cls, config: Config, train: Sequence[Example]) -> Config:
        """Turns off the parts that the training data would leave untrained."""
        return config

    @classmethod
    @abstractmethod
    def create(
        cls, config: Config, plugins: Plugins, train: Sequence[Example], valid: Sequence[Example]
    ) -> Self:
        """A model that is ready to be trained, with a tokenizer that suits the examples."""

    @abstractmethod
    def definition(self) -> Definition:
        """All that `rebuild` needs beside the config."""

    @classmethod
    @abstractmethod
    def rebuild(cls, config: Config, plugins: Plugins, definition: Definition) -> Self:
        """The model of a saved run, with random weights for the caller to replace."""

    @classmethod
    @abstractmethod
    def extend_vocabulary(
        cls, config: Config, definition: Definition, examples: Sequence[Example]
    ) -> VocabularyExtension:
        """Adds what the tokenizer lacks to write the examples' texts."""

    # Training.

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def smoothing(self) -> float:
        """The label smoothing in force. Validation has none, so that it reports the plain likelihood."""
        return self.label_smoothing if self.training else 0.0

    def encode(self, example: Example, token_dropout: Random | None = None) -> Any:
        """Encodes an example's input, and its first text if it has one."""
        return self.featurizer.encode(example, token_dropout)

    def with_distractors(self, item: Any, texts: Iterable[str], random: Random) -> Encoded:
        """Sets the first `num_distractors` of `texts` that fit beside the item's own text."""
        return item

    def collate(self, encoded: Sequence[Any]) -> Any:
        """Joins encoded examples into a batch on the model's device."""
        return to_device(self.featurizer.collate(encoded), self.device)

    @abstractmethod
    def forward(self, batch: Any) -> dict[str, Tensor]:
        """The named sums of the loss."""

    def loss_terms(self, num_texts: int, num_tokens: int) -> dict[str, LossTerm]:
        """What each sum is divided by. It is known beforehand, so that a step can be split into passes."""
        if self.smoothing:  # The plain negative log-likelihood is then only reported.
            return {"nll": LossTerm(num_tokens, weight=0.0), "smoothed": LossTerm(num_tokens)}
        return {"nll": LossTerm(num_tokens)}

    def loss(self, batch: Any) -> Tensor:
        """The mean loss of a batch from `featurizer.collate`, for a training loop of your own."""
        sums = self(to_device(batch, self.device))
        return weighted_loss(sums, self.loss_terms(*self.count_targets(batch)))

    def count_targets(self, batch: Any) -> tuple[int, int]:
        """The number of texts in a batch, and of their tokens."""
        return len(batch.target), int((batch.target != PAD).sum())

    def used_edge_inputs(self) -> list[str] | None:
        """The edge inputs that change the layer's output, or None if the model has no layer."""
        encoders = (module for module in self.modules() if isinstance(module, GraphEncoder))
        return next((encoder.used_edge_inputs() for encoder in encoders), None)

    # Search: see `Steppable`.

    @abstractmethod
    def start(self, batch: Any) -> Any: ...

    @abstractmethod
    def step(self, state: Any, tokens: Tensor | None) -> tuple[Step, Any]: ...

    @abstractmethod
    def reorder(self, state: Any, rows: Tensor) -> Any: ...
