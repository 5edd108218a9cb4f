"""Attention among all nodes of a graph, whatever its edges."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.utils import to_dense_batch


class Padding(NamedTuple):
    """Where the nodes of a batch lie once every graph is padded to the largest."""

    nodes: Tensor  # [B, largest], the node in each slot; node 0 in the padding
    mask: Tensor  # [B, largest], true for real nodes
    slots: Tensor  # [N], the flat slot of each node

    @classmethod
    def of(cls, batch: Tensor) -> "Padding":
        nodes, mask = to_dense_batch(torch.arange(len(batch), device=batch.device), batch)
        return cls(nodes, mask, mask.flatten().nonzero().view(-1))


class GlobalAttention(nn.Module):
    """The global half of CGE-LW (Ribeiro et al., 2020). Its cost grows with the largest graph's square."""

    def __init__(self, channels: int, heads: int) -> None:
        super().__init__()
        if channels % heads:
            raise ValueError(f"{channels} channels cannot be split among {heads} heads")
        self.heads = heads
        self.query_key_value = nn.Linear(channels, 3 * channels)
        self.out = nn.Linear(channels, channels)

    def forward(self, x: Tensor, padding: Padding) -> Tensor:
        padded = self.query_key_value(x).index_select(0, padding.nodes.flatten())
        parts = padded.view(*padding.nodes.shape, 3, self.heads, -1).unbind(2)
        query, key, value = (part.transpose(1, 2) for part in parts)
        attended = F.scaled_dot_product_attention(query, key, value, padding.mask[:, None, None])
        return self.out(attended.transpose(1, 2).reshape(-1, x.size(1)).index_select(0, padding.slots))
