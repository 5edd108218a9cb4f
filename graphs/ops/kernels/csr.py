"""torch's kernels for compressed sparse rows, which have no half precision on a CPU."""

import warnings

import torch
from torch import Tensor
from torch.nn import functional as F

from graphs.ops.adjacency import Entries


def dot(left: Tensor, right: Tensor, entries: Entries) -> Tensor:
    dtype = torch.promote_types(left.dtype, torch.float32)
    # torch allows no more entries than cells, which repeated edges can exceed in a small graph.
    if (lacking := len(entries.columns) // len(left) + 1 - len(right)) > 0:
        right = F.pad(right, (0, 0, 0, lacking))
    zeros, size = left.new_zeros(len(entries.columns), dtype=dtype), (len(left), len(right))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # CSR is "in beta state".
        matrix = torch.sparse_csr_tensor(
            entries.pointers, entries.columns, zeros, size, check_invariants=False
        )
        torch.sparse.sampled_addmm(matrix, left.to(dtype), right.to(dtype).t(), beta=0, out=matrix)
    return matrix.values()


def weighted_sum(weights: Tensor, dense: Tensor, entries: Entries) -> Tensor:
    # A weighted embedding bag is a CSR product, with a faster CPU kernel than `@`.
    return F.embedding_bag(
        entries.columns,
        dense.to(weights.dtype),
        entries.pointers,
        mode="sum",
        per_sample_weights=weights,
        include_last_offset=True,
    )
