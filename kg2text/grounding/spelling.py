"""Finishing a name that the model has begun, token by token."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from kg2text.data.pieces import is_unspaced

Match = tuple[int, ...]
# Fewer letters than this begin too many ordinary words, even if the model copied them.
FEWEST_LETTERS, FEWEST_CHARACTERS = 3, 2


@dataclass(slots=True)
class Beginning:
    """Tokens that begin a stretch of some label.

    Attributes:
        following: The tokens that go on with it.
        may_stop: Some label's word ends here.
        if_copied: The name must be finished if the model copied the last token.
        always: So much of the word is there that it must be finished anyway.
    """

    following: set[int] = field(default_factory=set)
    may_stop: bool = False
    if_copied: bool = False
    always: bool = False


class NameSpelling:
    """A word of a name is finished as it is spelt. In an unspaced script, a word is a whole run of it."""

    def __init__(
        self, labels: Sequence[Sequence[int]], names: Sequence[Sequence[int]], piece: Callable[[int], str]
    ) -> None:
        self.beginnings: dict[Match, Beginning] = {}
        binding = set(map(tuple, names))
        for label in set(map(tuple, labels)):
            for word in _words(label, piece):
                spelt = [piece(token).strip() for token in word]
                # A number may be reworded, as 3500 is to 3,500.
                binds = label in binding and not spelt[0][0].isdigit()
                fewest = FEWEST_CHARACTERS if is_unspaced(spelt[0]) else FEWEST_LETTERS
                for size in range(1, len(word) + 1):
                    beginning = self.beginnings.setdefault(word[:size], Beginning())
                    beginning.following.update(word[size : size + 1])
                    beginning.may_stop |= size == len(word)
                    if binds and (letters := len("".join(spelt[:size]))) >= fewest:
                        beginning.if_copied = True
                        beginning.always |= size > 1 and 2 * letters > len("".join(spelt))

    def advance(self, match: Match, token: int) -> Match:
        """The longest run of the last tokens that begins a word."""
        match = (*match, token)
        while match and match not in self.beginnings:
            match = match[1:]
        return match

    def required(self, match: Match, copied: bool) -> set[int] | None:
        if not match or (beginning := self.beginnings[match]).may_stop:
            return None
        return beginning.following if beginning.always or (copied and beginning.if_copied) else None

    def continues(self, match: Match, token: int) -> bool:
        return bool(match) and token in self.beginnings[match].following


def _words(label: Sequence[int], piece: Callable[[int], str]) -> Iterator[Match]:
    """Runs of tokens with no space or sign between them."""
    word: list[int] = []
    for token in label:
        text = piece(token)
        # Part of a character's bytes, which a byte-level tokenizer shows as U+FFFD, is part of a word.
        spelling = text.strip().replace("\ufffd", "x").isalnum()
        if word and (not spelling or text[0] == " "):
            yield tuple(word)
            word = []
        if spelling:
            word.append(token)
    if word:
        yield tuple(word)
