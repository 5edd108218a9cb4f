"""Operations on every tensor of a batch or a decoder's state, however those are nested."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch_geometric.data import Data


def select_rows(value: Any, rows: Tensor) -> Any:
    """The given rows of every tensor."""
    return _map(lambda tensor: tensor.index_select(0, rows), value)


def group_rows(value: Any, groups: int) -> Any:
    """Turns every tensor [rows, T, ...] into [groups, rows * T / groups, ...]."""
    return _map(lambda tensor: tensor.reshape(groups, -1, *tensor.shape[2:]), value)


def to_device(value: Any, device: torch.device) -> Any:
    # Copied, because PyG moves a graph in place.
    return _map(lambda part: (copy.copy(part) if isinstance(part, Data) else part).to(device), value)


def _map(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, Tensor | Data):
        return change(value)
    if isinstance(value, dict):
        return {key: _map(change, part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        parts = [_map(change, part) for part in value]
        return type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
    return value
