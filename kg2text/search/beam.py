"""Batched beam search. A beam of one is greedy search."""

import torch

from kg2text.search.state import Hypothesis, SearchState


def beam_search(state: SearchState, beam_size: int) -> list[list[Hypothesis]]:
    """Up to `beam_size` hypotheses per example, best first.

    A hypothesis that ends takes its place in the beam with it, so each example stops by itself and its
    result does not depend on the rest of the batch.
    """
    num_examples = len(state.finished)
    while len(examples := state.examples):
        log_probs = state.log_probs()
        device = log_probs.device
        width = min(beam_size + 1, log_probs.size(1))  # One to spare, for when a rule objects to another.
        gains, tokens = log_probs.topk(width)
        # At the length limit a hypothesis has two fates, whole or cut, and its likeliest token decides.
        gains[:, 1:].masked_fill_(state.at_limit.unsqueeze(1), -torch.inf)
        totals = gains + state.totals.unsqueeze(1) - state.costs(tokens, gains)

        # An example's rows are adjacent. Line up all their candidates in one row.
        first_rows = torch.searchsorted(examples, torch.arange(num_examples, device=device))
        slots = torch.arange(len(examples), device=device) - first_rows[examples]
        candidates = totals.new_full((num_examples, beam_size, width), -torch.inf)
        candidates[examples, slots] = totals
        best, choices = candidates.flatten(1).topk(beam_size)

        vacancies = torch.tensor([beam_size - len(found) for found in state.finished], device=device)
        taken = (torch.arange(beam_size, device=device) < vacancies.unsqueeze(1)) & (best > -torch.inf)
        rows = (first_rows.unsqueeze(1) + choices // width)[taken]
        state.extend(rows, tokens[rows, choices[taken] % width])
    return state.results()
