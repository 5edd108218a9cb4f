"""The stack of blocks around a swappable layer."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.data import Batch, Data

from graphs.nn.global_attention import GlobalAttention, Padding
from graphs.nn.layer_adapter import LayerAdapter
from graphs.nn.layers import Layer
from graphs.ops import scatter, sort_by_target
from graphs.transforms import EdgeType, NodeType


class EdgeAttention(NamedTuple):
    """What a layer attended over. Some convs drop edges or add their own, so these may not be the graph's."""

    edge_index: Tensor  # [2, E]
    weights: Tensor  # [E, H]
    edge_ids: Tensor  # [E], each edge's place in the graph; -1 for one that the layer added


class FeedForward(nn.Sequential):
    """A block's position-wise network with its normalisation; the caller adds the residual."""

    def __init__(self, channels: int, hidden_channels: int, dropout: float) -> None:
        super().__init__(
            nn.LayerNorm(channels),
            nn.Linear(channels, hidden_channels),
            nn.ReLU(inplace=True),
            nn.Linear(hidden_channels, channels),
            nn.Dropout(dropout),
        )


class EncoderBlock(nn.Module):
    def __init__(
        self,
        layer: LayerAdapter,
        global_attention: GlobalAttention | None,
        hidden_channels: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(layer.channels)
        self.layer = layer
        self.global_attention = global_attention
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = FeedForward(layer.channels, hidden_channels, dropout)

    def forward(
        self, x: Tensor, edge_index: Tensor, inputs: Mapping[str, Tensor], padding: Padding | None
    ) -> Tensor:
        normed = self.norm(x)
        messages = self.layer(normed, edge_index, inputs)
        if self.global_attention is not None:
            messages = messages + self.global_attention(normed, padding)
        x = x + self.dropout(messages)
        return x + self.feed_forward(x)


class GraphEncoder(nn.Module):
    """Blocks of a message-passing layer and a feed-forward network, each normalised and residual.

    The encoder owns everything but the layer, so swapping the layer changes nothing else.

    Args:
        layer: A name in `LAYERS`, or a class or function that builds a module (see `LayerAdapter`).
        layer_options: Further arguments for the layer's constructor.
        hidden_channels: The feed-forward width; four times `channels` by default.
        global_heads: If above 0, attention over all nodes of a graph runs beside the layer, with these heads.
        edge_dim: The width of the `edge_attr` that layers get: an embedding of the edge's type, plus the
            graph's own `edge_attr` if it has one.
    """

    def __init__(
        self,
        channels: int,
        num_layers: int,
        layer: Layer = "attention",
        layer_options: Mapping[str, Any] | None = None,
        hidden_channels: int | None = None,
        dropout: float = 0.0,
        global_heads: int = 0,
        edge_dim: int = 16,
    ) -> None:
        super().__init__()
        if num_layers < 1:
            raise ValueError(f"num_layers must be at least 1, not {num_layers}")
        self.channels, self.edge_dim, self.global_heads = channels, edge_dim, global_heads
        layers = [LayerAdapter(layer, channels, edge_dim, layer_options or {}) for _ in range(num_layers)]
        self.node_type_embedding = nn.Embedding(len(NodeType), channels)
        wants_edge_attr = "edge_attr" in layers[0].inputs
        self.edge_type_embedding = nn.Embedding(len(EdgeType), edge_dim) if wants_edge_attr else None
        self.blocks = nn.ModuleList(
            EncoderBlock(
                adapter,
                GlobalAttention(channels, global_heads) if global_heads else None,
                hidden_channels or 4 * channels,
                dropout,
            )
            for adapter in layers
        )
        self.norm = nn.LayerNorm(channels)

    def forward(self, x: Tensor, data: Data) -> Tensor:
        """Maps `x` [N, C] to node states [N, C]; `data` is a transformed graph or a batch of them."""
        self._check(x, data)
        if not len(x):
            return x
        edge_index, _, inputs = self._layer_inputs(data)
        padding = Padding.of(inputs["batch"]) if self.global_heads else None

        x = x + self.node_type_embedding(data.node_type)
        for block in self.blocks:
            x = block(x, edge_index, inputs, padding)
        return self.norm(x)

    def edge_attention(self, x: Tensor, data: Data, block: int = -1) -> EdgeAttention:
        """The attention of one block's layer on the way through `forward`; `block` indexes `blocks`.

        Raises:
            LayerError: The layer does not take PyG's `return_attention_weights`.
        """
        self._check(x, data)
        edge_index, order, inputs = self._layer_inputs(data)
        padding = Padding.of(inputs["batch"]) if self.global_heads else None
        blocks = [module for module in self.blocks if isinstance(module, EncoderBlock)]
        chosen = blocks[block]

        x = x + self.node_type_embedding(data.node_type)
        for earlier in blocks[:block]:
            x = earlier(x, edge_index, inputs, padding)
        attended, weights = chosen.layer.attention(chosen.norm(x), edge_index, inputs)
        return EdgeAttention(attended, weights, _match_edges(attended, edge_index, order))

    @staticmethod
    def pool(states: Tensor, data: Data) -> Tensor:
        """One vector per graph, [B, C]: its global node's state, or the mean of its nodes if it has none."""
        batch = _batch_vector(data)
        num_graphs = data.num_graphs if isinstance(data, Batch) else 1
        is_global = (data.node_type == NodeType.GLOBAL).to(states.dtype)
        has_global = scatter(is_global, batch, num_graphs, reduce="max")[batch]
        weight = (is_global + 1 - has_global).unsqueeze(1)
        return scatter(states * weight, batch, num_graphs) / scatter(weight, batch, num_graphs).clamp(min=1)

    def used_edge_inputs(self) -> list[str]:
        """Those of `edge_index`, `edge_type` and `edge_attr` that change the layer's output."""
        return next(m for m in self.modules() if isinstance(m, LayerAdapter)).used_edge_inputs()

    def _check(self, x: Tensor, data: Data) -> None:
        if not hasattr(data, "relation_ids"):  # Older torch cannot compile `in` on a graph.
            raise ValueError("the graph has no node and edge roles: apply LeviTransform or TypedGraph first")
        if x.shape != (shape := (len(data.node_type), self.channels)):
            raise ValueError(f"x must have shape {list(shape)}, not {list(x.shape)}")

    def _layer_inputs(self, data: Data) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        """The edges sorted by target, the place that each had, and the other inputs in the new order."""
        edge_index, order = sort_by_target(data.edge_index, len(data.node_type))
        inputs = {"edge_type": data.edge_type[order], "batch": _batch_vector(data)}
        if self.edge_type_embedding is not None:
            inputs["edge_attr"] = self.edge_type_embedding(inputs["edge_type"])
            if data.edge_attr is not None:
                if data.edge_attr.shape[1:] != (self.edge_dim,):
                    raise ValueError(
                        f"edge_attr has shape {list(data.edge_attr.shape)}, edge_dim is {self.edge_dim}"
                    )
                inputs["edge_attr"] = inputs["edge_attr"] + data.edge_attr.index_select(0, order)
        return edge_index, order, inputs


def _match_edges(found: Tensor, given: Tensor, ids: Tensor) -> Tensor:
    """The id in `given` of each edge in `found`, or -1. Parallel edges are taken to keep their order."""
    waiting, rows = defaultdict(list), defaultdict(list)
    for source, target, edge in zip(given[0].tolist(), given[1].tolist(), ids.tolist(), strict=True):
        waiting[source, target].append(edge)
    for row, (source, target) in enumerate(found.t().tolist()):
        rows[source, target].append(row)
    matched = ids.new_full((found.size(1),), -1)
    for pair, places in rows.items():
        # GATConv swaps all of a node's loops for one, which is then none of them.
        if len(places) == len(waiting[pair]):
            matched[places] = ids.new_tensor(waiting[pair])
    return matched


def _batch_vector(data: Data) -> Tensor:
    return torch.zeros_like(data.node_type) if data.batch is None else data.batch
