"""Passages that a text says twice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kg2text.faithfulness.findings import BLANK
from kg2text.text.folding import NUMBER_END, CharacterRange, Text, TokenRange, key_set

# So many words in a row, said again, are no accident.
LONG_PASSAGE = 6
# These are passed over, so that "pain and pain" is a repetition.
_JOINTS = key_set("and or; 、 。 和 及 或")
_SENTENCE_END = re.compile(r"[.]\s|[!。]|\?(?!])")


class _Word(NamedTuple):
    """A token or a whole name. Its `weight` is one word, or half of one for a Chinese character."""

    key: str
    first: int
    last: int
    weight: float


def find_repetition(text: Text, names: Sequence[TokenRange]) -> list[CharacterRange]:
    """The characters that repeat a long passage, a sentence, or what came just before.

    Args:
        names: Ranges of tokens that count as one word each, so that a long name may be used twice.
    """
    if len(set(text.keys)) == len(text.keys):
        return []
    words = _words(text, names)
    positions: dict[str, list[int]] = {}
    found, reached = [], 0
    for here, word in enumerate(words):
        earlier = positions.setdefault(word.key, [])
        if here >= reached:
            for there in reversed(earlier):
                length = 1
                while here + length < len(words) and words[there + length].key == words[here + length].key:
                    length += 1
                if _is_repetition(text, words, there, here, length):
                    reached = here + length
                    found.append(text.characters(word.first, words[reached - 1].last))
                    break
        earlier.append(here)
    return found


def _words(text: Text, names: Sequence[TokenRange]) -> list[_Word]:
    name_ends = dict(sorted(names))
    words, token = [], 0
    while token < len(text.keys):
        key, last = text.keys[token], name_ends.get(token)
        if token and BLANK in text.raw[text.ends[token - 1] : text.starts[token]]:
            # No two blanks are equal, since each stands for a number of its own.
            words.append(_Word(f"{BLANK}{token}", token, token, 0))
        if last:
            words.append(_Word("".join(text.keys[token:last]), token, last, 1))
        elif key not in _JOINTS:
            words.append(_Word(key, token, token + 1, 1 if key.isascii() else 0.5))
        token = last or token + 1
    return words


def _is_repetition(text: Text, words: Sequence[_Word], there: int, here: int, length: int) -> bool:
    """Whether it is a fault that `length` words from `there` come again at `here`."""
    repeated = words[here : here + length]
    weight = sum(word.weight for word in repeated)
    if weight >= LONG_PASSAGE:
        return True
    if there + length < here:  # With other words in between, only a whole sentence counts.
        edges = (there, here, there + length, here + length)
        return weight >= 2 and all(_begins_sentence(text, words, edge) for edge in edges)
    if length > 1:
        return not all(word.key.endswith(NUMBER_END) for word in repeated)
    # One token twice is fine in 1.1, A.A. and 渐渐, and where a name ends a sentence and begins the next.
    key = repeated[0].key
    is_word = weight == 1 and len(key) > 1 and NUMBER_END not in key
    return is_word and not _begins_sentence(text, words, here)


def _begins_sentence(text: Text, words: Sequence[_Word], place: int) -> bool:
    if place in (0, len(words)):
        return True
    gap = text.folded[text.ends[words[place - 1].last - 1] : text.starts[words[place].first]]
    return bool(_SENTENCE_END.search(gap))
