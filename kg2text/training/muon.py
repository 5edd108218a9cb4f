"""Muon: momentum whose update is made orthogonal, for hidden weight matrices; AdamW for all else.

`torch.optim.Muon` needs torch 2.9, takes matrices only, and works in bfloat16, which most CPUs emulate.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
BETAS = (0.9, 0.98)
# The root mean square of a typical AdamW update, so that both kinds of group can share a learning rate.
UPDATE_SIZE = 0.2
# Newton-Schulz iteration: each round maps a singular value s to a*s + b*s^3 + c*s^5, pushing it towards 1.
ROUNDS, (_A, _B, _C) = 4, (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.Optimizer):
    """Groups with `orthogonal` set must hold matrices, or stacks of them such as RGCN has."""

    def __init__(self, groups: Iterable[dict[str, Any]], lr: float) -> None:
        super().__init__(groups, {"lr": lr, "weight_decay": 0.0, "orthogonal": False})

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> Any:
        loss = None if closure is None else torch.enable_grad()(closure)()
        for group in self.param_groups:
            direction = _orthogonal_direction if group["orthogonal"] else _adam_direction
            for parameter in group["params"]:
                if parameter.grad is not None:
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                    parameter.sub_(direction(parameter.grad, self.state[parameter]), alpha=group["lr"])
        return loss


def orthogonalize(matrices: Tensor) -> Tensor:
    """Moves the singular values of each matrix in [count, rows, columns] close to 1."""
    if matrices.size(1) > matrices.size(2):
        return orthogonalize(matrices.mT).mT
    gram = matrices @ matrices.mT
    # A tighter bound on the largest singular value than the matrix's own norm, which saves a round.
    bound = torch.linalg.matrix_norm(gram, keepdim=True).clamp(min=1e-20)
    matrices, gram = matrices / bound.sqrt(), gram / bound
    for remaining in reversed(range(ROUNDS)):
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=_B, alpha=_C), matrices, beta=_A)
        if remaining:
            gram = matrices @ matrices.mT
    return matrices


def _orthogonal_direction(grad: Tensor, state: dict[str, Tensor]) -> Tensor:
    if not state:
        state["momentum"] = torch.zeros_like(grad)
    state["momentum"].lerp_(grad, 1 - MOMENTUM)
    shape = grad.shape[-2:]
    ahead = grad.lerp(state["momentum"], MOMENTUM).reshape(-1, *shape)
    return orthogonalize(ahead).reshape_as(grad) * (UPDATE_SIZE * max(shape) ** 0.5)


def _adam_direction(grad: Tensor, state: dict[str, Tensor]) -> Tensor:
    if not state:
        state.update(step=torch.zeros(()), mean=torch.zeros_like(grad), square=torch.zeros_like(grad))
    step = state["step"].add_(1).item()
    state["mean"].lerp_(grad, 1 - BETAS[0])
    state["square"].lerp_(grad * grad, 1 - BETAS[1])
    spread = (state["square"] / (1 - BETAS[1] ** step)).sqrt_().add_(1e-8)
    return state["mean"] / spread.mul_(1 - BETAS[0] ** step)
