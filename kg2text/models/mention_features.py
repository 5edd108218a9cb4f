"""Which of the input's labels the text is spelling, and which it has mentioned.

Both follow from comparing token ids, so they hold for names that the model has never seen, and teacher
forcing gets them for all steps at once. With them a small model finishes names and drops fewer facts.

Take the labels [Aarhus] and [Aarhus, Airport], and the text "Aarhus Airport serves Aarhus":

    after      match lengths    shares mentioned
    Aarhus     [1]  [1, 0]      1    0           a whole label beats part of one, but only for now
    Airport    [0]  [0, 2]      0    1           the match grew, so it was no mention of "Aarhus"
    serves     [0]  [0, 0]      0    1           the match has ended, and its share is settled
    Aarhus     [1]  [1, 0]      1    1

A token's match length is the number of tokens, up to it in its label, with which the text so far ends.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from kg2text.models.fact_tracking import FactState, FactStatus, track_facts
from kg2text.models.inputs import CopySource, Kind
from kg2text.models.vocabulary import CASE

# Is the token next in a label being spelt: no; or yes, after one token or several, from the start or not.
CONTINUATIONS = 5
# How much of its label has been mentioned: nothing, under half, half or more, all.
DEGREES = 4


class MentionState(NamedTuple):
    """Where things stand after the last token read. Tensors are [B, S]."""

    run: Tensor  # How many tokens of the text match the label up to this token.
    tentative: Tensor  # The share of the label in the longest match, which may yet grow into another name.
    settled: Tensor  # The largest share in a match that has ended.
    facts: FactState | None

    @classmethod
    def start(cls, source: CopySource) -> "MentionState":
        zeros = torch.zeros_like(source.ids, dtype=torch.float)
        return cls(zeros, zeros, zeros, None if source.facts is None else FactState.start(source.facts))


class Mentions(NamedTuple):
    """Where things stand after each token. Tensors are [B, T, S]."""

    status: Tensor  # A class that joins kind, continuation and degree.
    just_read: Tensor  # Weights on the tokens that the last one matches; the longest match has most.
    pending: Tensor  # Weights on the tokens of keywords and entities that are still to be mentioned.
    facts: FactStatus | None


def track_mentions(
    ids: Tensor, source: CopySource, state: MentionState, full_stops: Tensor, case_id: int | None = CASE
) -> tuple[Mentions, MentionState]:
    """Reads `ids` [B, T], and says where things stand after each.

    Args:
        full_stops: The ids of the tokens that end a sentence.
    """
    # A case mark does not interrupt a name.
    skipped = (ids == (-1 if case_id is None else case_id)).unsqueeze(2)
    history = _match_lengths(ids, skipped, source, state.run)
    run, longest = history[:, 1:], history.amax(dim=2, keepdim=True)
    position, length = source.position.unsqueeze(1), source.length.clamp(min=1).unsqueeze(1)

    # Only the longest match counts, and a whole label beats part of one.
    share = run / length * (run == longest[:, 1:])
    share = share * ((share == 1) | (share.amax(dim=2, keepdim=True) < 1))
    # A match that the next token does not lengthen has ended, and its share is kept from then on.
    ended = (longest[:, 1:] <= longest[:, :-1]) & ~skipped
    share_before = torch.cat([state.tentative.unsqueeze(1), share[:, :-1]], dim=1)
    finished = share_before * ended
    settled = torch.maximum(finished.cummax(dim=1).values, state.settled.unsqueeze(1))
    mentioned = source.largest_in_label(torch.maximum(settled, share))

    lead = run.roll(1, dims=2) * (position > 0)  # The match that each token would lengthen.
    continuation = (lead > 0) * (1 + (lead > 1).long() + 2 * (lead == position))
    degree = (mentioned > 0).long() + (mentioned >= 0.5) + (mentioned == 1)
    status = (source.kind.unsqueeze(1) * CONTINUATIONS + continuation) * DEGREES + degree

    just_read = (run > 0) * (2 * (run - longest[:, 1:])).exp()
    is_name = source.mask & (source.kind != Kind.RELATION)
    pending = (1 - mentioned) * is_name.unsqueeze(1) / length
    facts, fact_state = None, None
    if source.facts is not None and state.facts is not None:
        # A point inside a name, as in "A.C. Milan", ends nothing.
        stops = (ids.unsqueeze(2) == full_stops).any(dim=2) & (longest[:, 1:, 0] <= 1)
        facts, fact_state = track_facts(share, finished, stops, source, source.facts, state.facts)
    mentions = Mentions(
        status,
        just_read / just_read.sum(dim=2, keepdim=True).clamp(min=1),
        pending / (1 + pending.sum(dim=2, keepdim=True)).sqrt(),
        facts,
    )
    return mentions, MentionState(run[:, -1], share[:, -1], settled[:, -1], fact_state)


def _match_lengths(ids: Tensor, skipped: Tensor, source: CopySource, before: Tensor) -> Tensor:
    """[B, 1 + T, S]: the match lengths `before`, and after each of `ids`."""
    equal = (ids.unsqueeze(2) == source.ids.unsqueeze(1)) & source.mask.unsqueeze(1)
    inside_label = source.position > 0
    runs = [before]
    for matches, skip in zip(equal.unbind(1), skipped.unbind(1), strict=True):
        lengthened = matches * (1 + runs[-1].roll(1, dims=1) * inside_label)
        runs.append(torch.where(skip, runs[-1], lengthened))
    return torch.stack(runs, dim=1)
