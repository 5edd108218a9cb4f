"""The names that a text must not use unless its input does."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Self

from kg2text.data.example import Example
from kg2text.faithfulness.input_parts import InputPart, without_brackets
from kg2text.faithfulness.numerals import next_numeral
from kg2text.text.folding import FUNCTION_WORDS, Text, TokenRange, fold, keys_of

# A name is an ordinary word if enough texts use it without its being in their input: at least this many,
# at least this share of all texts, and at least this share of the texts that use it.
ORDINARY_TEXTS = 5
ORDINARY_SHARE_OF_TEXTS = 0.002
ORDINARY_SHARE_OF_USES = 0.75
# Of a large corpus, only about this much is read to find those words.
SAMPLED_CHARACTERS = 1_000_000
_ACRONYM = re.compile(r"[A-Z]{2,4}")


class KnownNames:
    """The names that the checker looks for in a text. Amounts, dates and ordinary words are left out.

    To store them, keep `to_list()`: `KnownNames(known.to_list())` is the same again.

    Attributes:
        last_words: The key of each name's last word. Until a text has one of these, it has no known name.
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names: dict[str, str] = {}  # By their keys, run together.
        self._beginnings: set[str] = set()
        self.last_words: set[str] = set()
        for name in names:
            keys = keys_of(name)
            joined = "".join(keys)
            if joined not in self._names and _is_name(name, keys, joined):
                self._names[joined] = name
                self._beginnings.update(accumulate(keys))
                self.last_words.add(keys[-1])
        # Texts leave out the brackets that tell a name apart. One word alone says too little: Nord (band).
        self._shortened: set[str] = set()
        for name in self._names.values():
            if not name.endswith(")"):
                continue
            short = without_brackets(fold(name))
            keys = keys_of(short)
            joined = "".join(keys)
            if len(keys) > 1 and _is_name(short, keys, joined):
                self._shortened.add(joined)
                self.last_words.add(keys[-1])

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        """The entities and keywords of a corpus, except those that its texts use as ordinary words."""
        known = cls(dict.fromkeys(name for e in examples for name in (*e.names, *e.keywords)))
        for joined in known._used_freely(examples):
            known._names.pop(joined, None)
        return cls(known.to_list())

    def to_list(self) -> list[str]:
        """The names as they were given, sorted."""
        return sorted(self._names.values())

    def __len__(self) -> int:
        return len(self._names)

    def find(self, text: Text) -> Iterator[TokenRange]:
        """The range of tokens of the longest name that begins at each token, if any does."""
        keys, beginnings = text.keys, self._beginnings
        for first in [token for token, key in enumerate(keys) if key in beginnings]:
            joined, found = "", 0
            for last in range(first, len(keys)):
                joined += keys[last]
                if joined in self._shortened or self._is_written(joined, text, first, last + 1):
                    found = last + 1
                elif joined not in beginnings:
                    break
            if found:
                yield first, found

    def _is_written(self, joined: str, text: Text, first: int, last: int) -> bool:
        if (name := self._names.get(joined)) is None:
            return False
        # PET is not a pet, nor AIDS an aid.
        return not _ACRONYM.fullmatch(name) or text.raw[slice(*text.characters(first, last))][:2].isupper()

    def _used_freely(self, examples: Sequence[Example]) -> list[str]:
        """The joined keys of the names that texts mostly use without their being in the input."""
        size = sum(len(example.text[0]) for example in examples if example.text)
        sample = [example for example in examples if example.text][:: size // SAMPLED_CHARACTERS + 1]
        uses: Counter[str] = Counter()
        free: Counter[str] = Counter()
        for example in sample:
            text = Text(example.text[0])
            given = "".join(keys_of(" ".join(example.input_labels)))
            found, reached = set(), 0
            for first, last in self.find(text):
                if last > reached:  # Not within a longer name.
                    found.add("".join(text.keys[first:last]))
                    reached = last
            uses.update(found)
            free.update(joined for joined in found if joined not in given)
        often = max(ORDINARY_TEXTS, ORDINARY_SHARE_OF_TEXTS * len(sample))
        return [
            name for name, count in free.items() if count >= max(often, ORDINARY_SHARE_OF_USES * uses[name])
        ]


@cache
def ordinary_words() -> frozenset[str]:
    """The keys of the everyday words that are never taken for names."""
    lines = (files(__package__) / "ordinary.txt").read_text(encoding="utf-8").splitlines()
    words = (word for line in lines if not line.startswith("#") for word in line.split())
    return FUNCTION_WORDS.union("".join(keys_of(word)) for word in words)


def _is_name(name: str, keys: Sequence[str], joined: str) -> bool:
    is_acronym = _ACRONYM.fullmatch(name) is not None
    shortest = 3 if joined.isascii() and not is_acronym else 2
    if len(joined) < shortest:
        return False
    if not is_acronym and (joined in ordinary_words() or FUNCTION_WORDS.issuperset(keys)):
        return False
    has_numeral = next_numeral(fold(name), 0) is not None  # This is much quicker than reading the numbers.
    return not (has_numeral and InputPart("entity", name, Text(name)).is_value)
