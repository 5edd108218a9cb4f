"""Kernels with one signature and several back ends. Nothing above this package depends on which ran."""

from graphs.ops.adjacency import sort_by_target
from graphs.ops.edge_attention import attention_backend, edge_attention
from graphs.ops.scatter import scatter, scatter_backend, scatter_backends, scatter_softmax

__all__ = [
    "attention_backend",
    "edge_attention",
    "scatter",
    "scatter_backend",
    "scatter_backends",
    "scatter_softmax",
    "sort_by_target",
]
