"""torch's kernels for compressed sparse rows, which have no half precision on a CPU."""

import warnings

import torch
from torch import Tensor
from torch.nn import functional as F

from graphs.ops.adjacency import Entries


def dot(left: Tensor, right: Tensor, entries: Entries) -> Tensor:
    dtype = torch.promote_types(left.dtype, torch.float32)
    # torch refuses a matrix with more entries than cells, as a small graph with repeated edges can have.
    # Unused columns make up the difference.
    min_columns = len(entries.columns) // len(left) + 1
    if len(right) < min_columns:
        right = F.pad(right, (0, 0, 0, min_columns - len(right)))
    zeros = left.new_zeros(len(entries.columns), dtype=dtype)
    size = (len(left), len(right))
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
