"""Batched beam search. A beam of one is greedy search."""

import torch

from kg2text.search.frontier import Frontier, Hypothesis


def beam_search(frontier: Frontier, beam_size: int) -> list[list[Hypothesis]]:
    """Up to `beam_size` hypotheses per example, best first.

    A hypothesis that ends takes its place in the beam with it, so each example stops by itself and its
    result does not depend on the rest of the batch.
    """
    num_examples = len(frontier.finished)
    while len(examples := frontier.examples):
        log_probs = frontier.log_probs()
        device = log_probs.device
        width = min(beam_size + 1, log_probs.size(1))  # One to spare, for when a rule objects to another.
        gains, tokens = log_probs.topk(width)
        # At the length limit a hypothesis has two fates, whole or cut, and its likeliest token decides.
        gains[:, 1:].masked_fill_(frontier.at_limit.unsqueeze(1), -torch.inf)
        totals = gains + frontier.totals.unsqueeze(1) - frontier.costs(tokens, gains)

        # An example's rows are adjacent. Line up all their candidates in one row.
        first_rows = torch.searchsorted(examples, torch.arange(num_examples, device=device))
        slots = torch.arange(len(examples), device=device) - first_rows[examples]
        candidates = totals.new_full((num_examples, beam_size, width), -torch.inf)
        candidates[examples, slots] = totals
        best, choices = candidates.flatten(1).topk(beam_size)

        room = torch.tensor([beam_size - len(found) for found in frontier.finished], device=device)
        taken = (torch.arange(beam_size, device=device) < room.unsqueeze(1)) & (best > -torch.inf)
        rows = (first_rows.unsqueeze(1) + choices // width)[taken]
        frontier.extend(rows, tokens[rows, choices[taken] % width])
    return frontier.results()
