"""Attention along edges: scores, a softmax over each node's incoming edges, and the weighted sum."""

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint
from torch_geometric import EdgeIndex

from graphs.ops.csr_attention import csr_attention
from graphs.ops.scatter import scatter, scatter_softmax


def sort_by_target(edge_index: Tensor, num_nodes: int) -> tuple[EdgeIndex, Tensor | None]:
    """The edges in the order that the kernels want, and the permutation, or None if they were in it."""
    if isinstance(edge_index, EdgeIndex):
        if edge_index.is_sorted_by_col and edge_index.sparse_size() == (num_nodes, num_nodes):
            return edge_index, None
        edge_index = edge_index.as_tensor()
    # The CPU kernels trust their indices. Elsewhere the check would make the host wait.
    if edge_index.is_cpu and edge_index.numel() and (edge_index.min() < 0 or edge_index.max() >= num_nodes):
        raise ValueError(f"edge_index names a node outside the {num_nodes} rows of x")
    order = edge_index[1].argsort(stable=True)
    edges = edge_index.index_select(1, order).long()
    return EdgeIndex(edges, sparse_size=(num_nodes, num_nodes), sort_order="col"), order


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
        query, key, value: [N, H, D].
        edge_index: [2, E]. Pass the result of `sort_by_target` to sort once for several calls.
        bias: [E, H], added to the scores.
        dropout: The share of weights to drop.
        backend: `csr`, the default on a CPU, or `gather`, the reference and the default elsewhere.

    Returns:
        The output [N, H, D], zero for a node with no incoming edge, and the weights [E, H] before
        dropout, in the order of `edge_index` and without gradient.
    """
    backend = backend or ("csr" if query.is_cpu else "gather")
    if backend not in _BACKENDS:
        raise ValueError(f"edge attention back end {backend!r} is not among {', '.join(_BACKENDS)}")
    edge_index, order = sort_by_target(edge_index, len(query))
    if edge_index.size(1) == 0:
        backend = "gather"

    # Half precision is too coarse for sums over many edges, and the sparse kernels lack it.
    dtype = torch.promote_types(query.dtype, torch.float32)
    if bias is not None:
        bias = (bias if order is None else bias.index_select(0, order)).to(dtype)
    keep = None
    if dropout:
        keep = F.dropout(query.new_ones(edge_index.size(1), query.size(1), dtype=dtype), dropout)
    with torch.autocast(query.device.type, enabled=False):
        out, weights = _BACKENDS[backend](
            query.to(dtype), key.to(dtype), value.to(dtype), edge_index, bias, keep
        )
    if order is not None:
        weights = torch.empty_like(weights).index_copy_(0, order, weights)
    return out.to(value.dtype), weights


def _gather_attention(
    query: Tensor, key: Tensor, value: Tensor, edge_index: EdgeIndex, bias: Tensor | None, keep: Tensor | None
) -> tuple[Tensor, Tensor]:
    source, target = edge_index.as_tensor()

    def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None) -> tuple[Tensor, Tensor]:
        scores = (query[target] * key[source]).sum(dim=-1) * query.size(-1) ** -0.5
        weights = scatter_softmax(scores if bias is None else scores + bias, target, len(query))
        kept = weights if keep is None else weights * keep
        return scatter(kept.unsqueeze(-1) * value[source], target, len(query)), weights.detach()

    # Gathered again in the backward pass, so that no [E, H, D] tensor outlives the call.
    return checkpoint(attend, query, key, value, bias, use_reentrant=False, preserve_rng_state=False)


_BACKENDS = {"csr": csr_attention, "gather": _gather_attention}
