"""Reductions by index, on torch or torch-scatter."""

from functools import cache
from typing import Literal

import torch
from torch import Tensor

Reduce = Literal["sum", "mean", "max"]


@cache
def scatter_backends() -> tuple[str, ...]:
    """The names of the back ends of `scatter` that are installed."""
    try:
        import torch_scatter  # noqa: F401
    except (ImportError, OSError, RuntimeError):  # A build for another torch or CUDA fails only at import.
        return ("torch",)
    return ("torch", "torch_scatter")


def scatter_backend(device: torch.device) -> str:
    """The name of the back end that `scatter` uses on this device by default.

    torch-scatter gains nothing on a CPU, ignores torch's deterministic mode, and cannot be compiled.
    """
    if device.type != "cuda" or torch.compiler.is_compiling() or torch.are_deterministic_algorithms_enabled():
        return "torch"
    return "torch_scatter" if _torch_scatter_has_cuda() else "torch"


def _torch_scatter_has_cuda() -> bool:
    # A build made without nvcc imports and works on a CPU, but raises when it is given a CUDA tensor.
    return "torch_scatter" in scatter_backends() and torch.ops.torch_scatter.cuda_version() != -1


def scatter(
    src: Tensor,
    index: Tensor,
    dim_size: int,
    dim: int = 0,
    reduce: Reduce = "sum",
    backend: str | None = None,
) -> Tensor:
    """Reduces the slices of `src` along `dim` that share an index. An empty group gives 0.

    Args:
        index: The group of each slice, or of each element if it has the shape of `src`.
        dim_size: The number of groups.
        backend: One of `scatter_backends()`. By default it is chosen by device.
    """
    backend = backend or scatter_backend(src.device)
    if backend != "torch" and backend not in scatter_backends():
        raise ValueError(f"scatter back end {backend!r} is not among {', '.join(scatter_backends())}")
    dim %= src.dim()
    if backend == "torch_scatter":
        import torch_scatter

        return torch_scatter.scatter(src, index, dim=dim, dim_size=dim_size, reduce=reduce)

    out = src.new_zeros(*src.shape[:dim], dim_size, *src.shape[dim + 1 :])
    if index.dim() == 1:
        index = index.view(-1, *[1] * (src.dim() - dim - 1)).expand_as(src)
    if reduce == "sum":
        return out.scatter_add_(dim, index, src)
    return out.scatter_reduce_(dim, index, src, "amax" if reduce == "max" else reduce, include_self=False)


def scatter_softmax(src: Tensor, index: Tensor, dim_size: int, dim: int = 0) -> Tensor:
    """A softmax along `dim` within each group of the one-dimensional `index`."""
    peak = scatter(src.detach(), index, dim_size, dim, "max")
    weights = (src - peak.index_select(dim, index)).exp()
    return weights / scatter(weights, index, dim_size, dim).index_select(dim, index)
