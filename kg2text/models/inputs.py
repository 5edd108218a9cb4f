"""Examples and batches as the copy model reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Batch, Data

from kg2text.data.pieces import join_pieces
from kg2text.data.vocabulary import PAD, ExampleVocabulary


class Kind(IntEnum):
    KEYWORD = 0
    ENTITY = 1
    RELATION = 2


class Source(NamedTuple):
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
        source: [S, 5], the fields of `Source`.
        graph: Beside its edges, `tokens` [n, 3] holds the id, position and label length of the tokens that
            make up the nodes, and `token_counts` [N] how many each node has. Without relation nodes,
            `edge_tokens` and `edge_token_counts` hold the ids that make up each edge.
        target: [T], ending in the end token; empty without a text.
    """

    source: Tensor
    graph: Data | None
    target: Tensor
    labels: list[list[int]]
    vocabulary: ExampleVocabulary
    size: int

    def decode(self, ids: Sequence[int]) -> str:
        return join_pieces(self.vocabulary.decode(ids)).strip()


class InputBatch(NamedTuple):
    source: Source
    graph: Batch | None
    target: Tensor  # [B, T]
    extension: int  # The most ids that an example has past the vocabulary's end.

    @classmethod
    def of(cls, examples: Sequence[EncodedExample], device: torch.device) -> "InputBatch":
        source = pad_sequence([example.source for example in examples], batch_first=True)
        target = pad_sequence([example.target for example in examples], batch_first=True)
        graphs = [example.graph for example in examples if example.graph is not None]
        return cls(
            Source(*source.to(device).permute(2, 0, 1).contiguous()),
            Batch.from_data_list(graphs).to(device) if graphs else None,
            target.to(device),
            max(len(example.vocabulary.extra) for example in examples),
        )
