"""The layers that can be chosen by name. Each is built like a user's own: see `LayerAdapter`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch_geometric.nn import (
    GATConv,
    GatedGraphConv,
    GATv2Conv,
    GCNConv,
    GINConv,
    RGCNConv,
    SAGEConv,
    TransformerConv,
)

from graphs.nn.attention import GraphAttention

Layer = str | Callable[..., nn.Module]


class NoMessages(nn.Module):
    """The control that passes nothing along edges."""

    def __init__(self, channels: int) -> None:
        super().__init__()

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        return torch.zeros_like(x)


def _edge_biased_attention(channels: int, edge_dim: int, heads: int = 4, dropout: float = 0.0) -> nn.Module:
    return GraphAttention(channels, heads, dropout, edge_dim)


def _paper_attention(channels: int, heads: int = 4, dropout: float = 0.0) -> nn.Module:
    return GraphAttention(channels, heads, dropout)


def _multi_head(conv: type[nn.Module], **defaults: Any) -> Callable[..., nn.Module]:
    def build(channels: int, edge_dim: int, heads: int = 4, **options: Any) -> nn.Module:
        # These convs concatenate their heads unless told to average them.
        width = channels // heads if options.get("concat", True) else channels
        return conv(channels, width, heads=heads, edge_dim=edge_dim, **defaults | options)

    return build


def _gin(channels: int, **options: Any) -> nn.Module:
    network = nn.Sequential(nn.Linear(channels, channels), nn.ReLU(), nn.Linear(channels, channels))
    return GINConv(network, **options)


LAYERS: dict[str, Callable[..., nn.Module]] = {
    "attention": _paper_attention,
    "edge-attention": _edge_biased_attention,
    # By default GAT would swap the graph's typed loops for its own.
    "gat": _multi_head(GATConv, add_self_loops=False),
    "gatv2": _multi_head(GATv2Conv, add_self_loops=False),
    "transformer": _multi_head(TransformerConv),
    "gcn": GCNConv,
    "sage": SAGEConv,
    "gin": _gin,
    "rgcn": RGCNConv,
    "ggnn": partial(GatedGraphConv, num_layers=1),
    "none": NoMessages,
}
