"""Which triples the text has stated, and which of the others touch what its sentence has named.

A triple counts as stated once one sentence has named both of its ends. Take the triples
(Anna, birth place, Madrid) and (Buzz, birth place, Boston):

    after                      Anna - Madrid                Buzz - Boston
    (nothing)                  open                         open
    Buzz                       open                         open, and Boston's other end is named
    was born in Boston.        open                         stated
    Anna                       open, Madrid's end is named  stated

So at "was born in" exactly one entity lies across an open edge from a name of the sentence, whatever the
names are and however many triples there are. Texts reword names and use pronouns, so each judgement has a
middle level, and the model learns how far to trust it. Nothing here forbids a token.

F is the number of triples, and a triple's three labels are indexed by `SUBJECT`, `RELATION` and `OBJECT`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from graphs.ops import scatter
from kg2text.models.inputs import CopySource
from kg2text.text.pieces import GLUE

SUBJECT, RELATION, OBJECT = range(3)
# How much of a label a sentence has named, and how surely a triple has been stated.
NOT, PARTLY, FULLY = range(3)
# An end's urgency is 0 if its triple is stated. Otherwise it rises with how well the other end has been
# named (not, only in an earlier sentence, partly, fully), and is higher if the triple is surely open.
URGENCIES, TOUCHED = 9, 5
# An end's class joins its urgency, whether the sentence has named the relation, and its side.
END_CLASSES = URGENCIES * 2 * 2
# What is left: open and partly stated triples (none, one, more), and two flags.
PROGRESS_CLASSES = 3 * 3 * 2 * 2
FULL_STOPS = tuple(".!?。！？")


class FactState(NamedTuple):
    """Where things stand after the last token, leaving out a name that the next token may lengthen."""

    named: Tensor  # [B, F, 3], the level of each label in this sentence
    known: Tensor  # [B, F, 3], its level in the whole text
    stated: Tensor  # [B, F], each triple's level
    sentences: Tensor  # [B, F], how many finished sentences have named both ends

    @classmethod
    def start(cls, facts: Tensor) -> Self:
        labels = torch.zeros_like(facts[:, :, :3])
        return cls(labels, labels, labels[:, :, 0], labels[:, :, 0])


class FactStatus(NamedTuple):
    """What the decoder is told after each token."""

    ends: Tensor  # [B, T, F, 2], the class of each triple's subject and object
    tokens: Tensor  # [B, T, S], 1 + the highest class among the ends that a token's label takes part in, or 0
    progress: Tensor  # [B, T], a class for what is left


def fact_table(triples: Sequence[tuple[int, int, int]], labels: Mapping[int, Sequence[int]]) -> Tensor:
    """An example's `CopySource.facts`.

    Args:
        triples: Where each triple's three labels start among the example's tokens.
        labels: The token ids of the label that starts at each of those places.
    """
    # To a text, two entities with one name are the same.
    names = [(tuple(labels[subject]), tuple(labels[object_])) for subject, _, object_ in triples]
    pairs = Counter(map(frozenset, names))
    degrees = Counter(name for ends in names for name in ends)
    rows: list[Sequence[int]] = []
    for starts, (subject, object_) in zip(triples, names, strict=True):
        # Naming the entity of a loop is only the start of stating it.
        needed = pairs[frozenset((subject, object_))] + (subject == object_)
        rows.append((*starts, needed, degrees[subject] == 1, degrees[object_] == 1))
    # A row of padding, so that a batch without triples has the same shapes as any other.
    return torch.from_numpy(np.array(rows or [[0] * 6], dtype=np.int64))


def ends_sentence(piece: str) -> bool:
    """Whether a token's text closes a sentence, as "." and ")." do, and "3." or a glued point do not."""
    if not piece.isascii():  # Chinese has no space after a full stop either.
        piece = piece.removesuffix(GLUE)
    return piece.rstrip("\"'”’)").endswith(FULL_STOPS) and not any(map(str.isalnum, piece))


def track_facts(
    in_progress: Tensor, finished: Tensor, stops: Tensor, source: CopySource, facts: Tensor, state: FactState
) -> tuple[FactStatus, FactState]:
    """Follows a text through T tokens.

    Args:
        in_progress: [B, T, S], the share of each token's label that the text ends with.
        finished: [B, T, S], that share before the last token, if the token did not lengthen the match.
        stops: [B, T], whether the token ends a sentence.
    """
    starts = facts[:, None, :, :3]
    needed, is_leaf = facts[:, None, :, 3], facts[:, None, :, 4:]
    real = needed > 0
    stop = stops.long()[:, :, None, None]

    share = _of_labels(finished, starts, source)
    mentions = (share >= 0.5).long() + (share == 1)
    known = _running_max(mentions, state.known)
    settled = _running_max_in_sentence(mentions, state.named, stop)
    # Half a name that is still being written may become another name, so only a whole one counts yet.
    writing = FULLY * (_of_labels(in_progress, starts, source) == 1)
    named = torch.maximum(settled, writing) * (1 - stop)

    # Triples between the same two entities are told apart by counting the sentences that name both.
    closed = stop[..., 0] * (_both_ends(settled) == FULLY)
    sentences = state.sentences.unsqueeze(1) + closed.cumsum(dim=1)
    surest = PARTLY + (sentences - closed + 1 >= needed)
    # An entity with one triple needs no partner: the other end may have been a pronoun.
    by_leaf = stop[..., 0] * (settled[..., ::2] * is_leaf).amax(dim=3)
    stated = _running_max(torch.maximum(_both_ends(settled).minimum(surest), by_leaf), state.stated)
    level = torch.maximum(stated, _both_ends(named).minimum(surest)).masked_fill(~real, FULLY)

    ends = _end_classes(level, named, known)
    status = FactStatus(ends, _token_classes(ends, starts, real, source), _progress(level, ends, known))
    after = FactState((settled * (1 - stop))[:, -1], known[:, -1], stated[:, -1], sentences[:, -1])
    return status, after


def urgency_of(end_classes: Tensor) -> Tensor:
    return end_classes // 4


def _end_classes(level: Tensor, named: Tensor, known: Tensor) -> Tensor:
    other_named, other_known = named[..., ::2].flip(3), known[..., ::2].flip(3)
    touch = torch.where(other_named > NOT, other_named + 1, (other_known > NOT).long())
    level = level.unsqueeze(3)
    urgency = (1 + 2 * touch + (level == NOT)) * (level < FULLY)
    relation_named = named[..., RELATION : RELATION + 1] > NOT
    return (urgency * 2 + relation_named) * 2 + torch.arange(2, device=level.device)


def _token_classes(ends: Tensor, starts: Tensor, real: Tensor, source: CopySource) -> Tensor:
    subject, object_ = ends.unbind(3)
    labels = (1 + torch.stack([subject, torch.maximum(subject, object_), object_], dim=3)) * real.unsqueeze(3)
    at_starts = scatter(
        labels.flatten(2), starts.expand_as(labels).flatten(2), source.ids.size(1), dim=2, reduce="max"
    )
    return at_starts.gather(2, source.label_start.unsqueeze(1).expand_as(at_starts))


def _progress(level: Tensor, ends: Tensor, known: Tensor) -> Tensor:
    open_, partly = ((level == which).sum(dim=2).clamp(max=2) for which in (NOT, PARTLY))
    any_touched = (urgency_of(ends) >= TOUCHED).flatten(2).any(dim=2)
    any_new_name = ((level == NOT) & (_both_ends(known) == NOT)).any(dim=2)
    return ((open_ * 3 + partly) * 2 + any_touched) * 2 + any_new_name


def _of_labels(shares: Tensor, starts: Tensor, source: CopySource) -> Tensor:
    """[B, T, F, 3]: the largest of `shares` [B, T, S] in each label of each triple."""
    places = starts.flatten(2).expand(-1, shares.size(1), -1)
    return source.largest_in_label(shares).gather(2, places).unflatten(2, (-1, 3))


def _both_ends(levels: Tensor) -> Tensor:
    return torch.minimum(levels[..., SUBJECT], levels[..., OBJECT])


def _running_max(levels: Tensor, before: Tensor) -> Tensor:
    return torch.maximum(levels.cummax(dim=1).values, before.unsqueeze(1))


def _running_max_in_sentence(levels: Tensor, before: Tensor, stop: Tensor) -> Tensor:
    """A running maximum that starts again after each stop: every sentence is lifted above the last."""
    lift = (FULLY + 1) * (stop.cumsum(dim=1) - stop)
    return _running_max(levels + lift, before) - lift
