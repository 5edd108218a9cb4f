"""Examples and batches as the copy model reads them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Batch, Data

from graphs.ops import scatter
from kg2text.models.vocabulary import CASE, PAD, ExampleVocabulary
from kg2text.text.pieces import join_pieces


class Kind(IntEnum):
    KEYWORD = 0
    ENTITY = 1
    RELATION = 2


class CopySource(NamedTuple):
    """The tokens that can be copied, label by label and keywords first. Fields are [B, S].

    Attributes:
        position: The token's place in its label.
        length: The number of tokens in its label.
        owner: The row of its state, among the example's keyword tokens or among its nodes.
        facts: [B, F, 6], if the model tracks facts. For each triple: where its subject, relation and object
            start among the tokens; how many sentences must name both ends to state it, which is 0 for
            padding; and whether its subject, and its object, are in no other triple.
    """

    ids: Tensor
    position: Tensor
    length: Tensor
    kind: Tensor
    owner: Tensor
    facts: Tensor | None = None

    @classmethod
    def collate(cls, tokens: Sequence[Tensor], facts: Sequence[Tensor | None]) -> Self:
        """Pads each example's tokens [S, 5] and facts [F, 6]."""
        ids, position, length, kind, owner = pad_sequence(list(tokens), True).permute(2, 0, 1).contiguous()
        tables = [table for table in facts if table is not None]
        return cls(ids, position, length, kind, owner, pad_sequence(tables, True) if tables else None)

    @property
    def label_start(self) -> Tensor:
        """The place of the first token of each token's label."""
        return torch.arange(self.ids.size(1), device=self.ids.device) - self.position

    def largest_in_label(self, values: Tensor) -> Tensor:
        """Gives every token of a label the largest of that label's `values` [B, T, S]."""
        label_start = self.label_start.unsqueeze(1).expand_as(values)
        return scatter(values, label_start, values.size(2), dim=2, reduce="max").gather(2, label_start)

    @property
    def mask(self) -> Tensor:
        return self.ids != PAD


@dataclass(frozen=True)
class EncodedExample:
    """One example as tensors.

    Attributes:
        source, facts: [S, 5] and [F, 6], the fields of `CopySource`.
        graph: Beside its edges, `tokens` [n, 3] holds the id, position and label length of the tokens of
            its nodes, and `token_counts` [N] how many each node has. If its `num_relations` relations are
            edges, `relation_tokens` and `relation_token_counts` hold their ids.
        target: [T], ending in the end token; empty without a text.
    """

    source: Tensor
    facts: Tensor | None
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
