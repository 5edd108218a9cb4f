"""Stretches that a text says twice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kg2text.text.folding import BLANK, Span, Text, key_set

# So many words in a row, said again, are no accident. A Chinese character is half a word.
LONG = 6
_JOINTS = key_set("and or; 、 。 和 及 或")
_SENTENCE_END = re.compile(r"[.]\s|[!。]|\?(?!])")


class _Item(NamedTuple):
    key: str
    first: int
    last: int
    words: float


def find_repetition(text: Text, wholes: Sequence[Span]) -> list[Span]:
    """The characters that repeat a long stretch, a sentence, or what came just before.

    Args:
        wholes: Ranges of tokens that count as one word, so that a long name may be used twice.
    """
    if len(set(text.keys)) == len(text.keys):
        return []
    items = _items(text, wholes)
    seen: dict[str, list[int]] = {}
    found, reached = [], 0
    for here, item in enumerate(items):
        earlier = seen.setdefault(item.key, [])
        for there in reversed(earlier if here >= reached else ()):
            length = 1
            while here + length < len(items) and items[there + length].key == items[here + length].key:
                length += 1
            if _is_repetition(text, items, there, here, length):
                reached = here + length
                found.append(text.characters(item.first, items[reached - 1].last))
                break
        earlier.append(here)
    return found


def _items(text: Text, wholes: Sequence[Span]) -> list[_Item]:
    ends = dict(sorted(wholes))
    items, token = [], 0
    while token < len(text.keys):
        key, last = text.keys[token], ends.get(token)
        if token and BLANK in text.raw[text.ends[token - 1] : text.starts[token]]:
            items.append(_Item(f"{BLANK}{token}", token, token, 0))  # Each stands for a number of its own.
        if last:
            items.append(_Item("".join(text.keys[token:last]), token, last, 1))
        elif key not in _JOINTS:
            items.append(_Item(key, token, token + 1, 1 if key.isascii() else 0.5))
        token = last or token + 1
    return items


def _is_repetition(text: Text, items: Sequence[_Item], there: int, here: int, length: int) -> bool:
    words = sum(item.words for item in items[here : here + length])
    if words >= LONG:
        return True
    if there + length >= here:
        if (
            length == 1
        ):  # Not 1.1, the letters of A.A., 渐渐, or a name that ends a sentence and begins the next.
            is_word = words == 1 and len(items[here].key) > 1 and "#" not in items[here].key
            return is_word and not _begins_sentence(text, items, here)
        return not all(item.key.endswith("#") for item in items[here : here + length])
    edges = (there, here, there + length, here + length)
    return words >= 2 and all(_begins_sentence(text, items, edge) for edge in edges)


def _begins_sentence(text: Text, items: Sequence[_Item], place: int) -> bool:
    if place in (0, len(items)):
        return True
    gap = text.folded[text.ends[items[place - 1].last - 1] : text.starts[items[place].first]]
    return bool(_SENTENCE_END.search(gap))
