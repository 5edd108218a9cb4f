"""The reference kernels, for any device. Each call makes an edges x channels tensor, and frees it."""

import torch
from torch import Tensor

from graphs.ops.adjacency import Entries
from graphs.ops.scatter import scatter


def dot(left: Tensor, right: Tensor, entries: Entries) -> Tensor:
    dtype = torch.promote_types(left.dtype, torch.float32)
    return left.to(dtype)[entries.rows].mul_(right[entries.columns]).sum(dim=1)


def weighted_sum(weights: Tensor, dense: Tensor, entries: Entries) -> Tensor:
    messages = dense.to(weights.dtype)[entries.columns].mul_(weights.unsqueeze(1))
    return scatter(messages, entries.rows, len(dense))
