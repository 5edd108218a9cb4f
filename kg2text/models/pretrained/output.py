"""A backbone's own output layer, for models that do not copy."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kg2text.models.mixture_loss import IMPOSSIBLE, mixture_loss
from kg2text.models.pretrained.backbone import Backbone


def vocabulary_loss(
    hidden: Tensor, weight: Tensor, bias: Tensor | None, target: Tensor, smoothing: float
) -> tuple[Tensor, Tensor]:
    """`mixture_loss` with the gate held at generating."""
    certain = torch.zeros(len(target), device=target.device)
    bias = weight.new_zeros(len(weight)) if bias is None else bias
    return mixture_loss(hidden, weight, bias, certain, certain + IMPOSSIBLE, target, smoothing)


def unwritable(backbone: Backbone, size: int) -> Tensor:
    """The ids below `size` that no text holds: special tokens, and rows that only pad the embedding."""
    special = backbone.tokenizer.special_ids - {backbone.framing.end}
    return torch.tensor(sorted({*special, *range(len(backbone.tokenizer), size)}), dtype=torch.long)


def padded(rows: Sequence[Sequence[int]], device: torch.device, value: int = 0, left: bool = False) -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    side = "left" if left else "right"
    return pad_sequence(tensors, batch_first=True, padding_value=value, padding_side=side).to(device)
