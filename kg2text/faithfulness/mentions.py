"""Where a text names the entities and keywords of its input, and words its relations."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kg2text.faithfulness.sources import InputPart, without_brackets
from kg2text.text.folding import FUNCTION_WORDS, NEGATING_PREFIXES, Span, Text, keys_of
from kg2text.text.pieces import is_unspaced

# The words of a name may come in any order, with this many function words among them.
SLACK = 3
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ment|ion|ation|or|er|ship|e)$")


class Mention(NamedTuple):
    """A range of tokens."""

    first: int
    last: int
    source: InputPart


class Name:
    """The ways to write one entity or keyword."""

    def __init__(self, source: InputPart) -> None:
        self.source = source
        core = without_brackets(source.label.folded)
        keys = keys_of(core) or source.label.keys
        # For the relation "language", English is the English language.
        implied = keys[:-1] if any(keys[-1:] == r.keys[-1:] for r in source.relations) else []
        spellings = [source.label.keys, keys, keys[1:] if keys[:1] == ["the"] else [], implied]
        self.spellings = list(dict.fromkeys("".join(keys) for keys in spellings if keys))
        self.parts = [joined for part in core.split(", ") if (joined := "".join(keys_of(part)))]
        # A letter alone is no article: vitamin A.
        content = [key for key in keys if key not in FUNCTION_WORDS or key == "a"]
        spaced = not any(map(is_unspaced, content))
        self.words = set(content) if spaced and len(content) > 1 else set()
        capitals = all(word[0].isupper() for word in source.label.raw.split()[:2])
        has_initials = self.words and len(content) > 2 - capitals and "".join(content).isalpha()
        self.initials = "".join(key[0] for key in content) if has_initials and len(self.parts) == 1 else ""

    def spelt(self, text: Text) -> Iterator[Span]:
        for spelling in self.spellings:
            if spelling in text.joined:
                for first, last in text.find(spelling):
                    # Non-small cell lung cancer is not small cell lung cancer.
                    if not (first and text.keys[first - 1] in NEGATING_PREFIXES):
                        yield first, last

    def reworded(self, text: Text) -> list[Span]:
        """Its words in another order, its parts between commas each on its own, or its initials."""
        if self.words and self.words.issubset(text.keys) and (run := self._run(text.keys)):
            return [run]
        if len(self.parts) > 1 and all(part in text.joined for part in self.parts):
            parts = [next(text.find(part), None) for part in self.parts]
            if all(parts):
                return [part for part in parts if part]
        if self.initials and self.initials in text.joined:
            for initials in (self.initials, f"{self.initials}a" if self.initials == "us" else ""):
                for first, last in text.find(initials):
                    written = text.raw[slice(*text.characters(first, last))]
                    is_word = written in FUNCTION_WORDS or (written == "us" and "the us" not in text.raw)
                    if written[:2].isupper() or "." in written or (text.raw.islower() and not is_word):
                        return [(first, last)]
        return []

    def _run(self, keys: Sequence[str]) -> Span | None:
        for first in (token for token, key in enumerate(keys) if key in self.words):
            if first and keys[first - 1] in NEGATING_PREFIXES:
                continue
            wanted = set(self.words)
            for last, key in enumerate(keys[first : first + len(self.words) + SLACK], first + 1):
                if key not in self.words and key not in FUNCTION_WORDS:
                    break
                wanted.discard(key)
                if not wanted:
                    return first, last
        return None


def find_mentions(names: Sequence[Name], text: Text) -> list[Mention]:
    """Longest first. A name within a longer one, as Aarhus is in Aarhus Airport, is not mentioned there."""
    spelt = [(first, last, name) for name in names for first, last in name.spelt(text)]
    spelt.sort(key=lambda found: found[0] - found[1])
    mentions = []
    owners: dict[int, tuple[int, int, Name]] = {}
    for first, last, name in spelt:
        outer = owners.get(first)
        nested = outer and outer is owners.get(last - 1) and outer[:2] != (first, last)
        # "Abilene, Texas" does mention Texas.
        if outer and nested and (name is outer[2] or set(name.spellings).isdisjoint(outer[2].parts[1:])):
            continue
        mentions.append(Mention(first, last, name.source))
        owners = dict.fromkeys(range(first, last), (first, last, name)) | owners
    found = {mention.source for mention in mentions}
    for name in names:
        if name.source not in found:
            places = name.reworded(text)
            if not all(first in owners and owners[first] is owners.get(last - 1) for first, last in places):
                mentions += [Mention(first, last, name.source) for first, last in places]
    return mentions


def relation_words(triples: Sequence[InputPart], text: Text, mentions: Sequence[Mention]) -> list[Mention]:
    """Words outside the mentions that a relation has. Of several triples, the one whose object is nearest."""
    by_stem: dict[str, list[InputPart]] = {}
    for triple in triples:
        for stem in _relation_stems(triple.label.raw):
            by_stem.setdefault(stem, []).append(triple)
    taken = {token for mention in mentions for token in range(mention.first, mention.last)}
    places: dict[str, list[int]] = {}
    for mention in mentions:
        if mention.source.kind == "entity":
            places.setdefault(mention.source.identity, []).append(mention.first)

    def distance(triple: InputPart, token: int) -> int:
        # An object more often follows its relation.
        gaps = (place - token for place in places.get(triple.identity[2], ()))
        return min((gap if gap > 0 else -2 * gap for gap in gaps), default=2 * len(text.keys))

    found: list[Mention] = []
    for first, last, stem in _stems(text.keys):
        if stem in by_stem and first not in taken and last - 1 not in taken:
            triple = min(by_stem[stem], key=lambda triple: distance(triple, first))
            if found and found[-1].last >= first and found[-1].source in by_stem[stem]:
                found[-1] = found[-1]._replace(last=last)
            elif not found or found[-1].last <= first:
                found.append(Mention(first, last, triple))
    return found


@lru_cache(1 << 12)
def _relation_stems(relation: str) -> frozenset[str]:
    return frozenset(stem for _, _, stem in _stems(keys_of(relation)))


def _stems(keys: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Words without their endings, and in Chinese each pair of characters."""
    for token, (key, following) in enumerate(pairwise([*keys, ""])):
        if not key.isascii():
            if not following.isascii():
                yield token, token + 2, key + following
        elif key not in FUNCTION_WORDS:
            yield token, token + 1, _stem(key)


@lru_cache(1 << 16)
def _stem(key: str) -> str:
    return _ENDING.sub("", key)
