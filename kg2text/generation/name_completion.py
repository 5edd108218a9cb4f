"""Finishing a name that the model has begun, token by token."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from kg2text.text.pieces import join_pieces
from kg2text.text.scripts import starts_undelimited

# Tokens that begin a word of the input.
Prefix = tuple[int, ...]

# Fewer letters than this begin too many ordinary words, even if the model copied them.
FEWEST_LETTERS = 3
# Digits and Chinese characters say more than letters do.
FEWEST_CHARACTERS = 2
# Without a copy head, only spelling shows a copy, and "hydrochlor" need not be hydrochlorothiazide. So a word
# is expected to go on once more than the first share of it is written, and must go on after the second.
HALF_WRITTEN, NEARLY_WRITTEN = 0.5, 0.75
_NUMBER = re.compile(r"\d+\.?\d*")
# The rest of a number that a text may leave out (.0) or put a comma before (whole thousands).
_OPTIONAL_REST = re.compile(r"\.0*|(?:\d{3})+(?:\.\d*)?")


@dataclass(slots=True)
class _Continuation:
    """How a text can go on after one prefix.

    Attributes:
        following: The tokens that continue a word of the input.
        may_stop: Whether a word of the input may end here.
        binds_if_copied: Whether the word must be finished if the model copied the last token.
        written_share: The share of the word's letters that the prefix has. It is 0 for a number, and for a
            prefix of one token.
    """

    following: set[int] = field(default_factory=set)
    may_stop: bool = False
    binds_if_copied: bool = False
    written_share: float = 0.0


class NameCompletion:
    """Says which tokens finish a word or number of the input. In Chinese, a run of characters is one word.

    Args:
        labels: The tokens of each label of the input.
        names: The labels whose words must be finished. The others, such as relations, may be reworded.
        piece: Gives the text of a token.
    """

    def __init__(
        self, labels: Sequence[Sequence[int]], names: Sequence[Sequence[int]], piece: Callable[[int], str]
    ) -> None:
        self._continuations: dict[Prefix, _Continuation] = {}
        binding = set(map(tuple, names))
        for label in set(map(tuple, labels)):
            for word in _words(label, piece):
                self._add(word, label in binding, piece)

    def advance(self, prefix: Prefix, token: int) -> Prefix:
        """The prefix after one more token: the longest run of the last tokens that begins a word."""
        prefix = (*prefix, token)
        while prefix and prefix not in self._continuations:
            prefix = prefix[1:]
        return prefix

    def required(self, prefix: Prefix, copied: bool) -> set[int] | None:
        """The tokens of which one must come next, or None if any may."""
        if not prefix or (after := self._continuations[prefix]).may_stop:
            return None
        must_finish = after.written_share > NEARLY_WRITTEN or (copied and after.binds_if_copied)
        return after.following if must_finish else None

    def expected(self, prefix: Prefix) -> set[int] | None:
        """The tokens that would continue a half-written word, which may still turn out to be another."""
        if not prefix or (after := self._continuations[prefix]).may_stop:
            return None
        return after.following if after.written_share > HALF_WRITTEN else None

    def continues(self, prefix: Prefix, token: int) -> bool:
        return bool(prefix) and token in self._continuations[prefix].following

    def _add(self, word: tuple[int, ...], is_name: bool, piece: Callable[[int], str]) -> None:
        whole = _text(word, piece)
        is_number = whole[0].isdigit()
        fewest = FEWEST_CHARACTERS if is_number or starts_undelimited(whole) else FEWEST_LETTERS
        for size in range(1, len(word) + 1):
            after = self._continuations.setdefault(word[:size], _Continuation())
            after.following.update(word[size : size + 1])
            begun = _text(word[:size], piece)
            after.may_stop |= size == len(word) or _may_reword(begun, whole)
            if is_name and len(begun) >= fewest:
                after.binds_if_copied = True
                if size > 1 and not is_number:
                    after.written_share = max(after.written_share, len(begun) / len(whole))


def _text(tokens: Sequence[int], piece: Callable[[int], str]) -> str:
    return join_pieces(map(piece, tokens)).strip()


def _may_reword(begun: str, whole: str) -> bool:
    """Whether a number may stop or go on differently here: 3500.0 may be written 3500 or 3,500."""
    rest = whole[len(begun) :]
    if not _NUMBER.fullmatch(whole) or begun.endswith("."):
        return False
    return not rest.strip("0") if "." in begun else _OPTIONAL_REST.fullmatch(rest) is not None


def _words(label: Sequence[int], piece: Callable[[int], str]) -> Iterator[tuple[int, ...]]:
    """Cuts a label's tokens into words at spaces and signs. A decimal point stays within its number."""
    word: list[int] = []
    for token in label:
        text = piece(token)
        if word and _NUMBER.fullmatch(_text([*word, token], piece)):
            word.append(token)
            continue
        # Part of a character's bytes, which a byte-level tokenizer shows as U+FFFD, is part of a word.
        is_in_word = text.strip().replace("\ufffd", "x").isalnum()
        if word and (not is_in_word or text[0] == " "):
            yield tuple(word)
            word = []
        if is_in_word:
            word.append(token)
    if word:
        yield tuple(word)
