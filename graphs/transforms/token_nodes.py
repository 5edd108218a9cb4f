"""A node per token (Ribeiro et al., "Modeling Global and Local Node Contexts for Text Generation")."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform
from torch_geometric.utils import cumsum

from graphs.transforms.editing import NODE_FILL, add_edges, select_edges
from graphs.transforms.typed_graph import typed
from graphs.transforms.types import EdgeType


class TokenNodes(BaseTransform):
    """Splits each node into one node per token of its label.

    An edge joins every token of its source to every token of its target, but a self-loop stays a loop.
    The tokens of one label are all joined to each other. `label` becomes the token, `position` is its
    place in the label, and `first_token_index` points to the label's first token.

    Args:
        tokenize: Splits a label. A node whose label has no tokens stays one node.
    """

    def __init__(self, tokenize: Callable[[str], Sequence[str]] = str.split) -> None:
        self.tokenize = tokenize

    def forward(self, data: Data) -> Data:
        data = typed(data)
        if "label" not in data:
            raise ValueError("token nodes need a graph with a label per node")
        if "first_token_index" in data:
            return data
        tokens = [self.tokenize(label) or [""] for label in data.label]
        origin = split_nodes(data, data.node_type.new_tensor([len(label) for label in tokens]))
        if "key" in data:
            keys = data.key
            data.key = [keys[node] for node in origin.tolist()]
        data.label = [token for label in tokens for token in label]
        return data

    def __repr__(self) -> str:
        return f"TokenNodes({getattr(self.tokenize, '__qualname__', self.tokenize)})"


def split_nodes(data: Data, counts: Tensor) -> Tensor:
    """Splits node i into `counts[i]` nodes, in place, and returns the old node of each new one.

    This is `TokenNodes` without the labels. It also takes a `Batch`, which is far quicker than splitting many
    small graphs, but that batch can then no longer be separated into its graphs.
    """
    starts = cumsum(counts)
    origin = torch.repeat_interleave(counts)
    nodes = torch.arange(len(counts), device=counts.device)
    # Each of these loops is expanded below into the edges among the tokens of one label.
    add_edges(data, nodes, nodes, EdgeType.TO_LATER_TOKEN)
    _join_tokens(data, starts, counts)
    for name in ("node_type", "batch", *NODE_FILL):
        if name in data:
            data[name] = data[name][origin]
    if "ptr" in data:
        data.ptr = starts[data.ptr]
    data.first_token_index = starts[origin]
    data.position = torch.arange(len(origin), device=counts.device) - data.first_token_index
    data.num_nodes = len(origin)
    return origin


def _join_tokens(data: Data, starts: Tensor, counts: Tensor) -> None:
    """Replaces each edge by the pairs of tokens at its ends."""
    pairs = counts[data.edge_index].prod(dim=0)
    # For each new edge: the old edge that it comes from, and its number among that edge's pairs.
    edges = torch.repeat_interleave(pairs)
    pair = torch.arange(len(edges), device=edges.device) - cumsum(pairs)[edges]
    source, target = data.edge_index[:, edges]
    width = counts[target]
    source, target = starts[source] + pair // width, starts[target] + pair % width

    edge_type = data.edge_type[edges]
    in_label, loop = edge_type == EdgeType.TO_LATER_TOKEN, source == target
    # A self-loop stays one loop per token, and the edges within a label join only different tokens.
    keep = torch.where(edge_type == EdgeType.SELF_LOOP, loop, ~(in_label & loop)).nonzero().view(-1)
    select_edges(data, edges[keep])
    data.edge_index = torch.stack([source, target])[:, keep]
    data.edge_type = edge_type.masked_fill(in_label & (source > target), EdgeType.TO_EARLIER_TOKEN)[keep]
