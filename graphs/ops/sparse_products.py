"""The two products that edge attention is made of. Each is the other's gradient.

They are custom operators, so that autograd saves only their inputs and torch.compile does not trace into
them. An operator takes no named tuples, so `matrix` is an `Adjacency` as a flat list of eight tensors.
In shapes, R is the number of rows and K the number of entries.
"""

import importlib
from typing import Any, Protocol

import torch
from torch import Tensor

from graphs.ops.adjacency import Adjacency, Entries

BACKENDS = ("csr", "gather", "triton")


class Kernels(Protocol):
    """A module of `graphs.ops.kernels`. Inputs are contiguous, and there is at least one entry."""

    def dot(self, left: Tensor, right: Tensor, entries: Entries) -> Tensor:
        """Computes `sampled_dot`: [R, D] and [R, D] -> [K], in at least single precision."""

    def weighted_sum(self, weights: Tensor, dense: Tensor, entries: Entries) -> Tensor:
        """Computes `sparse_matmul`: [K] and [R, D] -> [R, D], in at least single precision."""


def sampled_dot(left: Tensor, right: Tensor, adjacency: Adjacency, backend: str) -> Tensor:
    """For each entry (i, j) of the matrix, the dot product of `left[i]` and `right[j]`."""
    return _dot(left, right, [*adjacency.incoming, *adjacency.outgoing], backend)


def sparse_matmul(weights: Tensor, dense: Tensor, adjacency: Adjacency, backend: str) -> Tensor:
    """The matrix whose entries are `weights`, times `dense`."""
    return _matmul(weights, dense, [*adjacency.incoming, *adjacency.outgoing], backend, False)


def _kernels(backend: str) -> Kernels:
    return importlib.import_module(f"graphs.ops.kernels.{backend}")  # Triton is optional, and slow to load.


def _score_dtype(x: Tensor) -> torch.dtype:
    return torch.promote_types(x.dtype, torch.float32)


@torch.library.custom_op("graphs::sampled_dot", mutates_args=())
def _dot(left: Tensor, right: Tensor, matrix: list[Tensor], backend: str) -> Tensor:
    entries = Entries(*matrix[:4])
    if not len(entries.rows):
        return left.new_zeros(0, dtype=_score_dtype(left))
    return _kernels(backend).dot(left.detach().contiguous(), right.detach().contiguous(), entries)


@torch.library.custom_op("graphs::sparse_matmul", mutates_args=())
def _matmul(weights: Tensor, dense: Tensor, matrix: list[Tensor], backend: str, transposed: bool) -> Tensor:
    if not len(weights):
        return dense.new_zeros(dense.shape)
    entries = Entries(*matrix[4:]) if transposed else Entries(*matrix[:4])
    weights = weights.index_select(0, entries.order) if transposed else weights.contiguous()
    out = _kernels(backend).weighted_sum(weights.detach(), dense.detach().contiguous(), entries)
    return out.to(dense.dtype)


@_dot.register_fake
def _(left: Tensor, right: Tensor, matrix: list[Tensor], backend: str) -> Tensor:
    return left.new_empty(matrix[1].shape, dtype=_score_dtype(left))


@_matmul.register_fake
def _(weights: Tensor, dense: Tensor, matrix: list[Tensor], backend: str, transposed: bool) -> Tensor:
    return dense.new_empty(dense.shape)


def _save(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    first, second, matrix, *ctx.options = inputs
    ctx.save_for_backward(first, second, *matrix)


def _dot_backward(ctx: Any, grad: Tensor) -> tuple[Any, ...]:
    left, right, *matrix = ctx.saved_tensors
    (backend,) = ctx.options
    grad_left = _matmul(grad, right, matrix, backend, False)
    grad_right = _matmul(grad, left, matrix, backend, True)
    return grad_left, grad_right, [None] * len(matrix), None


def _matmul_backward(ctx: Any, grad: Tensor) -> tuple[Any, ...]:
    weights, dense, *matrix = ctx.saved_tensors
    backend, transposed = ctx.options
    left, right = (dense, grad) if transposed else (grad, dense)
    grad_dense = _matmul(weights, grad, matrix, backend, not transposed)
    grad_weights = _dot(left, right, matrix, backend)
    return grad_weights, grad_dense, [None] * len(matrix), None, None


_dot.register_autograd(_dot_backward, setup_context=_save)
_matmul.register_autograd(_matmul_backward, setup_context=_save)
