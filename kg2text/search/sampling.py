"""Top-k and nucleus sampling."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor

from kg2text.search.state import Hypothesis, SearchState


def sample(
    state: SearchState,
    randoms: Sequence[Random],
    count: int = 1,
    top_k: int | None = None,
    top_p: float | None = None,
    temperature: float = 1.0,
) -> list[list[Hypothesis]]:
    """`count` independent samples per example, best first.

    Args:
        randoms: A source of randomness for each example, so that its texts do not depend on the batch.
    """
    copies = count
    while len(state.examples):
        log_probs = state.log_probs()
        rows = torch.arange(len(log_probs), device=log_probs.device).repeat_interleave(copies)
        draws = log_probs.new_tensor([randoms[example].random() for example in state.examples[rows].tolist()])
        state.extend(rows, _choose(log_probs[rows] / temperature, draws, top_k, top_p))
        copies = 1
    return state.results()


def _choose(logits: Tensor, draws: Tensor, top_k: int | None, top_p: float | None) -> Tensor:
    """The token at which each row's cumulative probability passes its draw."""
    logits, tokens = logits.topk(min(top_k or logits.size(1), logits.size(1)))
    probs = logits.softmax(dim=1)
    if top_p is not None:
        probs = probs * (probs.cumsum(dim=1) - probs < top_p)
    cumulative = probs.cumsum(dim=1)
    places = (cumulative < draws.unsqueeze(1) * cumulative[:, -1:]).sum(dim=1, keepdim=True)
    return tokens.gather(1, places).squeeze(1)
