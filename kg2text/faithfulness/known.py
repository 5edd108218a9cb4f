"""The names that a text must not use unless its input does."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import Self

from kg2text.data.example import Example
from kg2text.faithfulness.numerals import next_numeral
from kg2text.faithfulness.sources import InputPart, without_brackets
from kg2text.text.folding import FUNCTION_WORDS, Span, Text, fold, keys_of

# A corpus shows that a name is an ordinary word by using it this often, and mostly without its being input.
ORDINARY_TEXTS, ORDINARY_SHARE_OF_TEXTS, ORDINARY_SHARE_OF_USES = 5, 0.002, 0.75
SAMPLED_CHARACTERS = 1_000_000
_ACRONYM = re.compile(r"[A-Z]{2,4}")


class KnownNames:
    """Names, less amounts, dates and ordinary words. `KnownNames(known.to_list())` is the same again."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names: dict[str, str] = {}
        self._beginnings: set[str] = set()
        self.last_words: set[str] = set()  # Their keys. A name can be found only once one is written.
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
            keys = keys_of(short := without_brackets(fold(name))) if name.endswith(")") else []
            if len(keys) > 1 and _is_name(short, keys, joined := "".join(keys)):
                self._shortened.add(joined)
                self.last_words.add(keys[-1])

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        """A corpus's entities and keywords, less those that its texts use freely."""
        known = cls(dict.fromkeys(name for e in examples for name in (*e.names, *e.keywords)))
        for joined in known._used_freely(examples):
            known._names.pop(joined, None)
        return cls(known.to_list())

    def to_list(self) -> list[str]:
        return sorted(self._names.values())

    def __len__(self) -> int:
        return len(self._names)

    def find(self, text: Text) -> Iterator[Span]:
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
    lines = (files(__package__) / "ordinary.txt").read_text(encoding="utf-8").splitlines()
    words = (word for line in lines if not line.startswith("#") for word in line.split())
    return FUNCTION_WORDS.union("".join(keys_of(word)) for word in words)


def _is_name(name: str, keys: Sequence[str], joined: str) -> bool:
    if len(joined) < 2 or (not _ACRONYM.fullmatch(name) and joined.isascii() and len(joined) < 3):
        return False
    if not _ACRONYM.fullmatch(name) and (joined in ordinary_words() or FUNCTION_WORDS.issuperset(keys)):
        return False
    return not (next_numeral(fold(name), 0) and InputPart("entity", name, Text(name)).is_value)
