"""A graph's edges as a sparse matrix, with a row and a column for each head of each node.

Folding the heads in this way lets kernels read [N, H, D] tensors as [N * H, D], without a copy.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.weak import WeakIdKeyDictionary
from torch_geometric import EdgeIndex


class Entries(NamedTuple):
    """Where a matrix has entries, sorted by row."""

    pointers: Tensor  # [N * H + 1], where each row starts
    rows: Tensor  # [E * H]
    columns: Tensor  # [E * H]
    order: Tensor  # [E * H], the place that each entry had before it was sorted


class Adjacency(NamedTuple):
    incoming: Entries  # A row per target. `order` points into a flattened [E, H] tensor.
    outgoing: Entries  # Its transpose, for the backward pass. `order` points into `incoming`.


_CACHE = WeakIdKeyDictionary()


def sort_by_target(edge_index: Tensor, num_nodes: int) -> tuple[Tensor, Tensor]:
    """Returns the edges sorted by target, and the permutation that sorts them.

    The edges come back as an `EdgeIndex`. All calls of `edge_attention` that are given it share one sparse
    matrix, which is built at the first call.
    """
    edge_index = _plain(edge_index)
    order = edge_index[1].argsort(stable=True)
    edges = edge_index.index_select(1, order).long()
    if torch.compiler.is_compiling():
        return edges, order  # An `EdgeIndex` would be compiled anew for every size.
    _check_bounds(edges, num_nodes)
    return EdgeIndex(edges, sparse_size=(num_nodes, num_nodes), sort_order="col"), order


def adjacency_of(edge_index: Tensor, num_nodes: int, heads: int) -> Adjacency:
    """The edges' sparse matrix. It is cached for an `EdgeIndex`, which must not be changed afterwards."""
    if torch.compiler.is_compiling() or not isinstance(edge_index, EdgeIndex):
        return _build(edge_index, num_nodes, heads)
    built = _CACHE.setdefault(edge_index, {})
    # The mode is in the key because autograd cannot save tensors that were made in inference mode.
    key = (num_nodes, heads, torch.is_inference_mode_enabled())
    if key not in built:
        built[key] = _build(edge_index, num_nodes, heads)
    return built[key]


def _build(edge_index: Tensor, num_nodes: int, heads: int) -> Adjacency:
    parts = _fold(_plain(edge_index), num_nodes, heads)
    return Adjacency(Entries(*parts[:4]), Entries(*parts[4:]))


# A custom operator, because torch.compile cannot trace the bounds check, which depends on values.
@torch.library.custom_op("graphs::fold_heads", mutates_args=())
def _fold(edge_index: Tensor, num_nodes: int, heads: int) -> list[Tensor]:
    _check_bounds(edge_index, num_nodes)
    head = torch.arange(heads, device=edge_index.device)
    sources, targets = (edge_index.long().unsqueeze(2) * heads + head).flatten(1)
    incoming = _sorted(targets, sources, num_nodes * heads)
    return [*incoming, *_sorted(incoming.columns, incoming.rows, num_nodes * heads)]


@_fold.register_fake
def _(edge_index: Tensor, num_nodes: int, heads: int) -> list[Tensor]:
    num_entries = edge_index.size(1) * heads
    sizes = [num_nodes * heads + 1, num_entries, num_entries, num_entries]  # The fields of `Entries`.
    return [edge_index.new_empty(size, dtype=torch.long) for size in sizes * 2]


def _sorted(rows: Tensor, columns: Tensor, size: int) -> Entries:
    rows, order = rows.sort(stable=True)
    pointers = torch.searchsorted(rows, torch.arange(size + 1, device=rows.device))
    return Entries(pointers, rows, columns.index_select(0, order), order)


def _plain(edge_index: Tensor) -> Tensor:
    return edge_index.as_tensor() if isinstance(edge_index, EdgeIndex) else edge_index


def _check_bounds(edge_index: Tensor, num_nodes: int) -> None:
    if edge_index.numel():
        inside = (edge_index.min() >= 0) & (edge_index.max() < num_nodes)
        message = f"edge_index names a node outside the {num_nodes} rows of x"
        if edge_index.is_cuda:
            torch._assert_async(inside, message)  # Checked on the device, so that the host need not wait.
        elif not inside:
            raise ValueError(message)
