"""A matrix that every step of a recurrence multiplies by."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

_Tape = dict[int, tuple[Tensor, Tensor]]


class SharedMatrix:
    """`x @ matrix`, with the matrix's gradient taken in one product over all steps.

    Autograd would form and add up a gradient of the matrix's size at each step.

    Args:
        matrix: [in, out], or a batch of such.
    """

    def __init__(self, matrix: Tensor) -> None:
        self._tape: _Tape = {}
        self._learns = torch.is_grad_enabled() and matrix.requires_grad
        self._matrix = _AfterAllSteps.apply(matrix, self._tape) if self._learns else matrix

    def __call__(self, x: Tensor) -> Tensor:
        x = x.to(self._matrix.dtype)
        return _Step.apply(x, self._matrix, self._tape) if self._learns else x @ self._matrix


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Tensor, tape: _Tape) -> Tensor:
        ctx.save_for_backward(x, matrix)
        ctx.tape = tape
        return x @ matrix

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        x, matrix = ctx.saved_tensors
        ctx.tape[id(ctx)] = (x.detach(), grad)
        return grad @ matrix.mT, None, None


class _AfterAllSteps(torch.autograd.Function):
    """Every step reads its output, so autograd runs its backward pass after all of theirs."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, tape: _Tape) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.tape = tape
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        inputs, grads = (torch.cat(part, dim=-2) for part in zip(*ctx.tape.values(), strict=True))
        ctx.tape.clear()
        return inputs.mT @ grads, None
