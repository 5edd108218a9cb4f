"""The copy head's loss, a few tokens at a time, so that tokens x vocabulary numbers never exist at once."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

# Stands for log 0. Minus infinity would give NaN gradients where nothing can be copied.
IMPOSSIBLE = -1e30
# Logits per chunk. Fewer would leave a large vocabulary too few rows for an efficient product.
CHUNK = 1 << 25


def mixture_loss(
    hidden: Tensor,
    weight: Tensor,
    bias: Tensor,
    generating: Tensor,
    copied: Tensor,
    target: Tensor,
    smoothing: float,
) -> tuple[Tensor, Tensor]:
    """The smoothed loss and, without gradient, the negative log-likelihood; both summed over tokens.

    Smoothing spreads over the vocabulary through the generating side alone, so none of it lands on
    padding or on another example's words.

    Args:
        hidden: [tokens, C], which `weight` [V, C] and `bias` [V] map to logits.
        generating: [tokens], the log-probability that the gate generates.
        copied: [tokens], the log-probability that the target is copied, gate included.
        target: [tokens]. An id past the vocabulary can only be copied.
    """
    device = hidden.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else weight.dtype
    with torch.autocast(device, enabled=False):
        return _MixtureLoss.apply(
            hidden, weight, bias, generating, copied, target, smoothing, dtype, torch.is_grad_enabled()
        )


class _MixtureLoss(torch.autograd.Function):
    """Takes each chunk's gradients while its logits are at hand, which saves computing them twice."""

    @staticmethod
    def forward(
        ctx: Any,
        hidden: Tensor,
        weight: Tensor,
        bias: Tensor,
        generating: Tensor,
        copied: Tensor,
        target: Tensor,
        smoothing: float,
        dtype: torch.dtype,
        learns: bool,
    ) -> tuple[Tensor, Tensor]:
        size, step = len(weight), max(1, CHUNK // len(weight))
        known = target < size
        target = (target * known).unsqueeze(1)
        nll, spread, posterior = (torch.zeros_like(generating) for _ in range(3))
        # A frozen output layer saves a third of the work.
        frozen = not ctx.needs_input_grad[1]
        grads = (
            [torch.zeros_like(x) for x in (hidden, weight[:0] if frozen else weight, bias)] if learns else []
        )
        hidden, weight, bias = hidden.to(dtype), weight.to(dtype), bias.to(dtype)
        buffer = hidden.new_empty(min(step, len(hidden)), size)

        for start in range(0, len(hidden), step):
            rows = slice(start, start + step)
            x = hidden[rows]
            logits = torch.addmm(bias, x, weight.t(), out=buffer[: len(x)]).to(generating.dtype)
            log_probs = torch.log_softmax(logits, 1, out=logits)
            generated = generating[rows] + log_probs.gather(1, target[rows]).squeeze(1)
            generated = generated.masked_fill(~known[rows], IMPOSSIBLE)
            nll[rows] = -torch.logaddexp(generated, copied[rows])
            if smoothing:
                spread[rows] = -generating[rows] - log_probs.mean(dim=1)
            if learns:
                # The generating side answers for its share of the target's probability.
                posterior[rows] = (1 - smoothing) * (generated - copied[rows]).sigmoid()
                share = posterior[rows].unsqueeze(1)
                grad = log_probs.exp_().mul_(share + smoothing).scatter_add_(1, target[rows], -share)
                grad = grad.sub_(smoothing / size) if smoothing else grad
                grads[2] += grad.sum(dim=0)
                grad = grad.to(dtype)
                grads[0][rows] = grad @ weight
                if frozen:
                    continue
                if grads[1].dtype == dtype:
                    grads[1].addmm_(grad.t(), x)
                else:
                    grads[1] += grad.t() @ x

        ctx.save_for_backward(*grads, -posterior - smoothing, posterior - (1 - smoothing))
        ctx.mark_non_differentiable(total := nll.sum())
        return (1 - smoothing) * total + smoothing * spread.sum(), total

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        wanted = zip(ctx.saved_tensors, ctx.needs_input_grad, strict=False)
        return *(saved * grad if needed else None for saved, needed in wanted), None, None, None, None
