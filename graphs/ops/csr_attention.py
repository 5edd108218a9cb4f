"""Edge attention as products with a sparse matrix, so that no tensor has edges x channels elements.

Heads are folded into rows: the matrix is block diagonal, with one copy of the adjacency per head.
"""

import warnings
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional as F
from torch_geometric import EdgeIndex

from graphs.ops.scatter import scatter, scatter_softmax


class _Pattern(NamedTuple):
    """Where the matrix has entries, in compressed rows."""

    pointers: Tensor  # [H * N + 1]
    columns: Tensor  # [H * E]

    @classmethod
    def folded(cls, pointers: Tensor, columns: Tensor, heads: int) -> "_Pattern":
        head = torch.arange(heads, device=columns.device).unsqueeze(1)
        ends = (pointers[1:] + head * len(columns)).flatten()
        return cls(F.pad(ends, (1, 0)), (columns + head * (len(pointers) - 1)).flatten())

    def dot(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Per entry, the product of its row's and its column's vector: [H * N, D] twice -> [H * E]."""
        # torch allows no more entries than cells, which repeated edges can exceed in a small graph.
        if (lacking := len(self.columns) // len(rows) + 1 - len(columns)) > 0:
            columns = F.pad(columns, (0, 0, 0, lacking))
        size = (len(rows), len(columns))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # CSR is "in beta state".
            entries = rows.new_zeros(len(self.columns))
            matrix = torch.sparse_csr_tensor(*self, entries, size, check_invariants=False)
            return torch.sparse.sampled_addmm(matrix, rows, columns.t(), beta=0).values()

    def matmul(self, entries: Tensor, dense: Tensor) -> Tensor:
        """[H, E] times [H * N, D]. A weighted embedding bag is a CSR product, with a faster CPU kernel."""
        return F.embedding_bag(
            self.columns,
            dense.detach(),
            self.pointers,
            mode="sum",
            per_sample_weights=entries.detach().flatten(),
            include_last_offset=True,
        )


def _fold(x: Tensor) -> Tensor:
    return x.transpose(0, 1).contiguous().flatten(0, 1)  # [N, H, D] -> [H * N, D]


def _unfold(x: Tensor, heads: int) -> Tensor:
    return x.unflatten(0, (heads, -1)).transpose(0, 1)


class _CsrAttention(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        bias: Tensor | None,
        keep: Tensor | None,
        edges: list[EdgeIndex],
    ) -> tuple[Tensor, Tensor]:
        num_nodes, heads, channels = query.shape
        (edge_index,) = edges
        (pointers, sources), _ = edge_index.get_csc()
        incoming = _Pattern.folded(pointers, sources, heads)
        query, key, value = _fold(query), _fold(key), _fold(value)

        scores = incoming.dot(query, key).view(heads, -1) * channels**-0.5
        if bias is not None:
            scores += bias.t()
        weights = scatter_softmax(scores, edge_index.as_tensor()[1], num_nodes, dim=1)  # [H, E]
        kept = weights if keep is None else weights * keep.t()

        ctx.save_for_backward(query, key, value, weights, keep)
        ctx.edge_index, ctx.incoming = edge_index, incoming
        reported = weights.t()
        ctx.mark_non_differentiable(reported)
        return _unfold(incoming.matmul(kept, value), heads), reported

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad_out: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        query, key, value, weights, keep = ctx.saved_tensors
        num_nodes, heads, channels = grad_out.shape
        target = ctx.edge_index.as_tensor()[1]
        (pointers, targets), order = ctx.edge_index.get_csr()
        incoming, outgoing = ctx.incoming, _Pattern.folded(pointers, targets, heads)
        grad_out = _fold(grad_out)

        kept = weights if keep is None else weights * keep.t()
        weighted = kept * incoming.dot(grad_out, value).view(heads, -1)
        grad_scores = weighted - weights * scatter(weighted, target, num_nodes, dim=1).index_select(1, target)
        scaled = grad_scores * channels**-0.5
        return (
            _unfold(incoming.matmul(scaled, key), heads),
            _unfold(outgoing.matmul(scaled.index_select(1, order), query), heads),
            _unfold(outgoing.matmul(kept.index_select(1, order), grad_out), heads),
            grad_scores.t() if ctx.needs_input_grad[3] else None,
            None,
            None,
        )


def csr_attention(
    query: Tensor, key: Tensor, value: Tensor, edge_index: EdgeIndex, bias: Tensor | None, keep: Tensor | None
) -> tuple[Tensor, Tensor]:
    # In a list, so that autograd passes the edges and their cached orderings through untouched.
    return _CsrAttention.apply(query, key, value, bias, keep, [edge_index])
