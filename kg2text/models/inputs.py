"""Examples and batches as the copy model reads them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from torch import Tensor
from torch_geometric.data import Batch, Data

from kg2text.models.vocabulary import CASE, PAD, ExampleVocabulary
from kg2text.text.pieces import join_pieces


class Kind(IntEnum):
    KEYWORD = 0
    ENTITY = 1
    RELATION = 2


class CopySource(NamedTuple):
    """The tokens that can be copied, label by label and keywords first. Each field is [B, S].

    Attributes:
        position: The token's place in its label.
        length: The number of tokens in its label.
        owner: The row of its state, among the example's keyword tokens or among its nodes.
    """

    ids: Tensor
    position: Tensor
    length: Tensor
    kind: Tensor
    owner: Tensor

    @property
    def mask(self) -> Tensor:
        return self.ids != PAD


@dataclass(frozen=True)
class EncodedExample:
    """One example as tensors.

    Attributes:
        source: [S, 5], the fields of `CopySource`.
        graph: Beside its edges, `tokens` [n, 3] holds the id, position and label length of the tokens of
            its nodes, and `token_counts` [N] how many each node has. If its `num_relations` relations are
            edges, `relation_tokens` and `relation_token_counts` hold their ids.
        target: [T], ending in the end token; empty without a text.
    """

    source: Tensor
    graph: Data | None
    target: Tensor
    labels: list[list[int]]
    names: list[list[int]]
    vocabulary: ExampleVocabulary
    size: int
    max_new_tokens: int = sys.maxsize

    def decode(self, ids: Sequence[int]) -> str:
        return join_pieces(self.vocabulary.decode(ids)).strip()

    def piece(self, token: int) -> str:
        return "" if token <= CASE else self.vocabulary.token(token)


class InputBatch(NamedTuple):
    source: CopySource
    graph: Batch | None
    target: Tensor  # [B, T]
    extension: int  # The most ids that an example has past the vocabulary's end.
