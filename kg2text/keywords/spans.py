"""Spans of a text, the BIO tags that mark them word by word, and their score."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import regex

OUTSIDE = "O"

# A capital must follow, so that "E. coli" and "i.v. morphine" stay whole.
_SENTENCE_END = regex.compile(r"""[.!?]["')\];]*+\s++(?=["'(\[]?\p{Lu})|[。！？]""")

Word = tuple[int, int]  # Where it starts and ends in its text.


class TaggedSpan(NamedTuple):
    """The part `text[start:end]` of a text, and the type of what it names, such as `Chemical`."""

    start: int
    end: int
    type: str


class Tagger(Protocol):
    def find(self, texts: Sequence[str]) -> list[list[TaggedSpan]]:
        """The spans of each text, in order."""


def sentences(text: str, word: regex.Pattern[str]) -> list[list[Word]]:
    """Where each word starts and ends, sentence by sentence."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    found = (
        [match.span() for match in word.finditer(text, start, end)]
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
    )
    return [words for words in found if words]


def to_tags(words: Sequence[Word], spans: Iterable[TaggedSpan]) -> tuple[list[str], int]:
    """Tags a span's first word `B-TYPE` and its others `I-TYPE`. A word is in a span if part of it is.

    Returns:
        The tags, and how many spans were left out because a longer one has one of their words.
    """
    starts, ends = [start for start, _ in words], [end for _, end in words]
    tags, left_out = [OUTSIDE] * len(words), 0
    for span in sorted(set(spans), key=lambda span: (span.start - span.end, span)):
        first, stop = bisect_right(ends, span.start), bisect_left(starts, span.end)
        if set(tags[first:stop]) == {OUTSIDE}:
            tags[first:stop] = [f"B-{span.type}"] + [f"I-{span.type}"] * (stop - first - 1)
        else:
            left_out += 1
    return tags, left_out


def from_tags(words: Sequence[Word], tags: Sequence[str]) -> list[TaggedSpan]:
    """Reads the spans off the tags. As in CoNLL's scorer, an `I-` that continues nothing starts a span."""
    spans: list[TaggedSpan] = []
    previous = OUTSIDE
    for (start, end), tag in zip(words, tags, strict=True):
        if tag.startswith("I-") and tag[2:] == previous[2:]:
            spans[-1] = spans[-1]._replace(end=end)
        elif tag != OUTSIDE:
            spans.append(TaggedSpan(start, end, tag[2:]))
        previous = tag
    return spans


def entity_scores(
    found: Sequence[Iterable[TaggedSpan]], gold: Sequence[Iterable[TaggedSpan]]
) -> dict[str, dict[str, float]]:
    """Precision, recall and F1, from 0 to 100, for `all` and by type. Span and type must both be exact."""
    if len(found) != len(gold):
        raise ValueError(f"spans of {len(found)} texts cannot be scored against those of {len(gold)}")
    predicted, true = (
        {(text, span) for text, spans in enumerate(side) for span in spans} for side in (found, gold)
    )

    def score(kind: str | None) -> dict[str, float]:
        right, given, wanted = (
            sum(kind in (None, span.type) for _, span in side) for side in (predicted & true, predicted, true)
        )
        return {
            "precision": 100 * right / max(given, 1),
            "recall": 100 * right / max(wanted, 1),
            "f1": 200 * right / max(given + wanted, 1),
            "mentions": wanted,
        }

    return {"all": score(None)} | {kind: score(kind) for kind in sorted({span.type for _, span in true})}
