"""The copy head's loss, a few tokens at a time, so that tokens x vocabulary numbers never exist at once."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from kg2text.models.fusing import is_stock

# Stands for log 0. Minus infinity would give NaN gradients where nothing can be copied.
IMPOSSIBLE = -1e30
# Logits per chunk. Fewer would leave a large vocabulary too few rows for an efficient product.
CHUNK = 1 << 25


class OutputLayer(NamedTuple):
    """Maps hidden states to logits: the first `size` outputs of `module`, plus `bias` if there is one."""

    module: nn.Module
    bias: Tensor | None = None
    size: int | None = None

    def __call__(self, hidden: Tensor) -> Tensor:
        logits = self.module(hidden)[:, : self.size]
        return logits if self.bias is None else logits + self.bias


def vocabulary_loss(
    hidden: Tensor, output: OutputLayer, target: Tensor, smoothing: float
) -> tuple[Tensor, Tensor]:
    """`mixture_loss` for a model that does not copy."""
    certain = torch.zeros(len(target), device=target.device)
    return mixture_loss(hidden, output, certain, certain + IMPOSSIBLE, target, smoothing)


def mixture_loss(
    hidden: Tensor, output: OutputLayer, generating: Tensor, copied: Tensor, target: Tensor, smoothing: float
) -> tuple[Tensor, Tensor]:
    """The smoothed loss and, without gradient, the negative log-likelihood; both summed over tokens.

    Smoothing spreads over the vocabulary through the generating side alone, so none of it lands on
    padding or on another example's words.

    Args:
        hidden: [tokens, C], which `output` maps to logits.
        generating: [tokens], the log-probability that the gate generates.
        copied: [tokens], the log-probability that the target is copied, gate included.
        target: [tokens]. An id past the vocabulary can only be copied.
    """
    if not is_stock(output.module, nn.Linear):
        return _loss_of_logits(output(hidden), generating, copied, target, smoothing)
    linear: Any = output.module
    weight = linear.weight if output.size is None else linear.weight[: output.size]
    biases = (bias[: len(weight)] for bias in (linear.bias, output.bias) if bias is not None)
    bias = sum(biases, weight.new_zeros(len(weight)))
    device = hidden.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else weight.dtype
    with torch.autocast(device, enabled=False):
        return _MixtureLoss.apply(
            hidden, weight, bias, generating, copied, target, smoothing, dtype, torch.is_grad_enabled()
        )


def _loss_of_logits(
    logits: Tensor, generating: Tensor, copied: Tensor, target: Tensor, smoothing: float
) -> tuple[Tensor, Tensor]:
    """The same loss by plain autograd, for an output layer that has to be called."""
    log_probs = logits.to(generating.dtype).log_softmax(dim=1)
    known = target < log_probs.size(1)
    generated = generating + log_probs.gather(1, (target * known).unsqueeze(1)).squeeze(1)
    nll = -torch.logaddexp(generated.masked_fill(~known, IMPOSSIBLE), copied).sum()
    if not smoothing:
        return nll, nll.detach()
    spread = -(generating + log_probs.mean(dim=1)).sum()
    return (1 - smoothing) * nll + smoothing * spread, nll.detach()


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
                # The posterior probability that the target was generated weights the logits' gradient.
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
        total = nll.sum()
        ctx.mark_non_differentiable(total)
        return (1 - smoothing) * total + smoothing * spread.sum(), total

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        wanted = zip(ctx.saved_tensors, ctx.needs_input_grad, strict=False)
        return *(saved * grad if needed else None for saved, needed in wanted), None, None, None, None
