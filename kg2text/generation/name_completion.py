"""Finishing a name that the model has begun, token by token."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from kg2text.text.pieces import is_unspaced, join_pieces

Match = tuple[int, ...]
# Fewer letters than this begin too many ordinary words, even if the model copied them.
FEWEST_LETTERS, FEWEST_CHARACTERS = 3, 2
# Without a copy head, only spelling shows a copy. "Hydrochlor" need not be hydrochlorothiazide.
NEARLY_WHOLE = 0.75
_NUMBER = re.compile(r"\d+\.?\d*")
# What a number may go without: idle zeros. Before whole thousands, a comma may come.
_DISPENSABLE = re.compile(r"\.0*|(?:\d{3})+(?:\.\d*)?")


@dataclass(slots=True)
class Beginning:
    """Tokens that begin a stretch of some label.

    Attributes:
        following: The tokens that go on with it.
        may_stop: Some label's word ends here.
        if_copied: The name must be finished if the model copied the last token.
        share: Of the word's letters, if they are in several tokens and the word is no number.
    """

    following: set[int] = field(default_factory=set)
    may_stop: bool = False
    if_copied: bool = False
    share: float = 0.0


class NameCompletion:
    """A name's word or a number is finished as it is spelt. In an unspaced script, a word is a whole run."""

    def __init__(
        self, labels: Sequence[Sequence[int]], names: Sequence[Sequence[int]], piece: Callable[[int], str]
    ) -> None:
        self.beginnings: dict[Match, Beginning] = {}
        binding = set(map(tuple, names))
        for label in set(map(tuple, labels)):
            for word in _words(label, piece):
                whole = _text(word, piece)
                fewest = FEWEST_CHARACTERS if is_unspaced(whole) or whole[0].isdigit() else FEWEST_LETTERS
                for size in range(1, len(word) + 1):
                    beginning = self.beginnings.setdefault(word[:size], Beginning())
                    beginning.following.update(word[size : size + 1])
                    begun = _text(word[:size], piece)
                    beginning.may_stop |= size == len(word) or _may_reword(begun, whole)
                    if label in binding and len(begun) >= fewest:
                        beginning.if_copied = True
                        if size > 1 and not whole[0].isdigit():
                            beginning.share = max(beginning.share, len(begun) / len(whole))

    def advance(self, match: Match, token: int) -> Match:
        """The longest run of the last tokens that begins a word."""
        match = (*match, token)
        while match and match not in self.beginnings:
            match = match[1:]
        return match

    def required(self, match: Match, copied: bool) -> set[int] | None:
        if not match or (beginning := self.beginnings[match]).may_stop:
            return None
        return (
            beginning.following
            if beginning.share > NEARLY_WHOLE or (copied and beginning.if_copied)
            else None
        )

    def expected(self, match: Match) -> set[int] | None:
        """What would go on with a word that is half written, and yet may be another one."""
        if not match or (beginning := self.beginnings[match]).may_stop:
            return None
        return beginning.following if beginning.share > 0.5 else None

    def continues(self, match: Match, token: int) -> bool:
        return bool(match) and token in self.beginnings[match].following


def _text(tokens: Sequence[int], piece: Callable[[int], str]) -> str:
    return join_pieces(map(piece, tokens)).strip()


def _may_reword(begun: str, whole: str) -> bool:
    """3500.0 may be written 3500 or 3,500."""
    rest = whole[len(begun) :]
    if not _NUMBER.fullmatch(whole) or begun.endswith("."):
        return False
    return not rest.strip("0") if "." in begun else _DISPENSABLE.fullmatch(rest) is not None


def _words(label: Sequence[int], piece: Callable[[int], str]) -> Iterator[Match]:
    """Runs of tokens with no space or sign between them, but for a decimal point."""
    word: list[int] = []
    for token in label:
        text = piece(token)
        if word and _NUMBER.fullmatch(_text([*word, token], piece)):
            word.append(token)
            continue
        # Part of a character's bytes, which a byte-level tokenizer shows as U+FFFD, is part of a word.
        spelling = text.strip().replace("\ufffd", "x").isalnum()
        if word and (not spelling or text[0] == " "):
            yield tuple(word)
            word = []
        if spelling:
            word.append(token)
    if word:
        yield tuple(word)
