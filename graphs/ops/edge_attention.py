"""Attention along edges: scores, a softmax over each node's incoming edges, and the weighted sum."""

import os

import torch
from torch import Tensor
from torch.nn import functional as F

from graphs.ops.adjacency import adjacency_of
from graphs.ops.scatter import scatter_softmax
from graphs.ops.sparse_products import BACKENDS, sampled_dot, sparse_matmul


def attention_backend(device: torch.device) -> str:
    """The name of the back end that `edge_attention` uses on this device by default.

    The Triton kernels have not been run on a GPU, so they need `GRAPHS_TRITON=1` in the environment.
    """
    if device.type == "cpu":
        return "csr"
    return "triton" if device.type == "cuda" and os.environ.get("GRAPHS_TRITON") == "1" else "gather"


def edge_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    edge_index: Tensor,
    bias: Tensor | None = None,
    dropout: float = 0.0,
    backend: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Scaled dot-product attention of every node over the sources of its incoming edges.

    Args:
        query: [N, H, D], for N nodes and H heads of D channels.
        key: [N, H, D].
        value: [N, H, D].
        edge_index: [2, E]. Pass an `EdgeIndex`, as `sort_by_target` gives, to sort once for several calls.
        bias: [E, H], added to the scores.
        dropout: The share of weights to drop.
        backend: `csr`, `gather` or `triton`. By default it is chosen by device.

    Returns:
        The output [N, H, D], zero for a node with no incoming edge, and the weights [E, H] before
        dropout, in the order of `edge_index` and without gradient.
    """
    backend = backend or attention_backend(query.device)
    if backend not in BACKENDS:
        raise ValueError(f"edge attention back end {backend!r} is not among {', '.join(BACKENDS)}")
    if not query.shape == key.shape == value.shape:
        raise ValueError("query, key and value must have the same shape")
    num_nodes, heads, channels = query.shape
    adjacency = adjacency_of(edge_index, num_nodes, heads)
    _, rows, _, order = adjacency.incoming

    scores = sampled_dot(query.flatten(0, 1), key.flatten(0, 1), adjacency, backend) * channels**-0.5
    if bias is not None:
        sorted_bias = bias.expand(edge_index.size(1), heads).flatten().index_select(0, order)
        scores = scores + sorted_bias.to(scores.dtype)
    weights = scatter_softmax(scores, rows, num_nodes * heads)
    out = sparse_matmul(F.dropout(weights, dropout), value.flatten(0, 1), adjacency, backend)
    weights_in_edge_order = torch.empty_like(weights).scatter_(0, order, weights.detach())
    return out.view(value.shape), weights_in_edge_order.view(-1, heads)
