"""Finding names: exactly, in another form, or by the letters that they share."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from kg2text.text.names import forms, normalize, spellings

# How many similar names are scored for one keyword.
CANDIDATES = 20
# Common trigrams say little and cost most. The rarest few of a keyword are always read, and further ones only
# while their lists hold this many names in all.
RAREST_TRIGRAMS = 6
POSTINGS_READ = 4000


class Postings(NamedTuple):
    """An inverted index: the names with trigram `grams[g]` are `names[starts[g] : starts[g + 1]]`."""

    grams: list[str]
    starts: np.ndarray
    names: np.ndarray

    @classmethod
    def build(cls, texts: Iterable[str]) -> Self:
        lists: dict[str, array[int]] = {}
        for number, text in enumerate(texts):
            for gram in trigrams(text):
                if gram not in lists:
                    lists[gram] = array("i")
                lists[gram].append(number)
        starts = np.cumsum([0, *map(len, lists.values())])
        return cls(list(lists), starts, np.frombuffer(b"".join(lists.values()), dtype=np.intc))


class NameIndex:
    """A graph's names and aliases, each with the position of the entity that owns it.

    Look-ups return positions in `names`. What only inexact matching needs is built on first use, unless a
    saved index brings it.
    """

    def __init__(self, names: list[str], owners: list[int]) -> None:
        self.names, self.owners = names, owners
        self._exact = _grouped((normalize(name), number) for number, name in enumerate(names))

    @cached_property
    def spellings(self) -> list[list[str]]:
        return [spellings(name) for name in self.names]

    @cached_property
    def postings(self) -> Postings:
        return Postings.build(spelt[0] for spelt in self.spellings)

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for spelt in self.spellings for word in spelt[0].split()}

    def exact(self, keyword: str) -> Sequence[int]:
        return self._exact.get(normalize(keyword), ())

    def variants(self, spelt: Sequence[str]) -> list[int]:
        """The names that are variants of these spellings. Plurals count only if there is no other."""
        found = {name for spelling in spelt for form in forms(spelling) for name in self._forms.get(form, ())}
        closest = {name for name in found if _as_written(spelt) & _as_written(self.spellings[name])}
        return sorted(closest or found)

    def candidates(self, spelling: str) -> list[int]:
        """The names that share most trigrams with a spelling."""
        grams = trigrams(spelling)
        lists = sorted((self._lists[gram] for gram in grams if gram in self._lists), key=len)
        if not lists:
            return []
        affordable = int(np.searchsorted(np.cumsum([len(names) for names in lists]), POSTINGS_READ))
        names, shared = np.unique(
            np.concatenate(lists[: max(RAREST_TRIGRAMS, affordable)]), return_counts=True
        )
        overlap = shared / np.maximum(self._sizes[names], len(grams))
        return names[np.argsort(-overlap, kind="stable")[:CANDIDATES]].tolist()

    @cached_property
    def _forms(self) -> dict[str, tuple[int, ...]]:
        return _grouped(
            (form, number)
            for number, spelt in enumerate(self.spellings)
            for spelling in spelt
            for form in forms(spelling)
        )

    @cached_property
    def _lists(self) -> dict[str, np.ndarray]:
        grams, starts, names = self.postings
        return {gram: names[starts[number] : starts[number + 1]] for number, gram in enumerate(grams)}

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.bincount(self.postings.names, minlength=len(self.names))


def trigrams(spelling: str) -> list[str]:
    """The distinct trigrams within each word, so that word order does not count."""
    words = [f" {word} " for word in spelling.lower().split()]
    return list(dict.fromkeys(word[start : start + 3] for word in words for start in range(len(word) - 2)))


def _as_written(spelt: Sequence[str]) -> set[str]:
    return {spelling.replace(" ", "") for spelling in spelt}


def _grouped(pairs: Iterable[tuple[str, int]]) -> dict[str, tuple[int, ...]]:
    # Most keys have one number, which a tuple keeps in half the memory of a list.
    groups: dict[str, tuple[int, ...]] = {}
    shared: dict[str, list[int]] = {}
    for key, number in pairs:
        if key in groups:
            shared.setdefault(key, list(groups[key])).append(number)
        else:
            groups[key] = (number,)
    groups.update((key, tuple(numbers)) for key, numbers in shared.items())
    return groups
