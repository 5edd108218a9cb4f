"""Where a text names the entities and keywords of its input, and words its relations."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kg2text.faithfulness.input_parts import InputPart, without_brackets
from kg2text.text.folding import FUNCTION_WORDS, NEGATING_PREFIXES, NUMBER_END, Text, TokenRange, keys_of
from kg2text.text.scripts import starts_undelimited
from kg2text.text.variants import ABBREVIATION, ROMAN_NUMERALS

# The words of a name may come in any order, with this many function words among them.
FUNCTION_WORDS_WITHIN = 3
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ment|ion|ation|or|er|ship|e)$")
# I and V are keyed as letters, since they may be initials. In a name, each may also stand for its number.
_NUMBER_OF_LETTER = {letter: ROMAN_NUMERALS[letter] + NUMBER_END for letter in "iv"}
_LETTER_OF_NUMBER = {number: letter for letter, number in _NUMBER_OF_LETTER.items()}


class Occurrence(NamedTuple):
    """The tokens of a text, from `first` up to `last`, that state one part of its input."""

    first: int
    last: int
    part: InputPart


class NameMatcher:
    """Finds one entity or keyword in texts.

    Attributes:
        spellings: The ways to write the whole name, each as its keys run together.
        segments: The same for each piece between its commas, as in "Abilene, Texas".
        word_sets: The keys that make the name in any order. There are none for Chinese or a single word.
        initials: Its initials, or nothing if they would say too little.
    """

    def __init__(self, part: InputPart) -> None:
        self.part = part
        core = without_brackets(part.label.folded)
        keys = keys_of(core) or part.label.keys
        self.spellings = list(dict.fromkeys("".join(form) for form in _forms(part, keys) if form))
        segments = ("".join(keys_of(segment)) for segment in core.split(", "))
        self.segments = [segment for segment in segments if segment]

        self.word_sets: list[set[str]] = []
        self.initials = ""
        # The A of vitamin A is no article.
        content = [key for key in keys if key not in FUNCTION_WORDS or key == "a"]
        if len(content) > 1 and not any(map(starts_undelimited, content)):
            self.word_sets = [set(form) for form in _numeral_forms(content)]
            # Two initials say little, so they count only for a proper name: United States.
            is_proper = all(word[0].isupper() for word in part.label.raw.split()[:2])
            if (is_proper or len(content) > 2) and "".join(content).isalpha() and len(self.segments) == 1:
                self.initials = "".join(key[0] for key in content)

    def spelt(self, text: Text) -> Iterator[TokenRange]:
        """Each place where the text has the whole name."""
        for spelling in self.spellings:
            if spelling in text.joined:
                for first, last in text.find(spelling):
                    if not is_negated(text.keys, first):
                        yield first, last

    def reworded(self, text: Text) -> list[TokenRange]:
        """The first place with its words in another order, with its segments apart, or with its initials."""
        for words in self.word_sets:
            if words.issubset(text.keys) and (run := _in_any_order(words, text.keys)):
                return [run]
        if len(self.segments) > 1 and all(segment in text.joined for segment in self.segments):
            places = [next(text.find(segment), None) for segment in self.segments]
            if all(places):
                return [place for place in places if place]
        if self.initials and self.initials in text.joined:
            for initials in ("us", "usa") if self.initials == "us" else (self.initials,):
                for first, last in text.find(initials):
                    if _reads_as_initials(text, first, last):
                        return [(first, last)]
        return []


def is_negated(keys: Sequence[str], token: int) -> bool:
    """Whether a prefix makes another name of the one that begins here: non-small cell lung cancer."""
    return token > 0 and keys[token - 1] in NEGATING_PREFIXES


def _forms(part: InputPart, keys: list[str]) -> Iterator[list[str]]:
    """The sequences of keys that spell a part. `keys` are those of its label without brackets."""
    yield from _numeral_forms(part.label.keys)
    yield from _numeral_forms(keys)
    if keys[:1] == ["the"]:
        yield keys[1:]
    # For the relation "language", English is the English language.
    if any(keys[-1:] == relation.keys[-1:] for relation in part.relations):
        yield keys[:-1]
    # Only the capitals show that MRIs is a plural and iris is not, and keys have lost them.
    if abbreviation := ABBREVIATION.fullmatch(part.label.raw):
        for written in (abbreviation[1], f"{abbreviation[1]}s"):
            if not FUNCTION_WORDS.issuperset(keys_of(written)):
                yield keys_of(written)


def _numeral_forms(keys: list[str]) -> Iterator[list[str]]:
    """A name's keys, and the same with I and V for 1 and 5, or the other way round."""
    yield keys
    if len(keys) > 1:
        for swaps in (_NUMBER_OF_LETTER, _LETTER_OF_NUMBER):
            if not swaps.keys().isdisjoint(keys):
                yield [swaps.get(key, key) for key in keys]


def _in_any_order(words: set[str], keys: Sequence[str]) -> TokenRange | None:
    """The first run of tokens that has all these words, and otherwise only a few function words."""
    for first, opening in enumerate(keys):
        if opening not in words or is_negated(keys, first):
            continue
        wanted = set(words)
        for last, key in enumerate(keys[first : first + len(words) + FUNCTION_WORDS_WITHIN], first + 1):
            if key not in words and key not in FUNCTION_WORDS:
                break
            wanted.discard(key)
            if not wanted:
                return first, last
    return None


def _reads_as_initials(text: Text, first: int, last: int) -> bool:
    """Initials need capitals or full stops. In a text without capitals, they only need to be no word."""
    start, end = text.characters(first, last)
    written = text.raw[start:end]
    if written[:2].isupper() or "." in written:
        return True
    is_word = written in FUNCTION_WORDS or (written == "us" and "the us" not in text.raw)
    return text.raw.islower() and not is_word


class _Match(NamedTuple):
    first: int
    last: int
    matcher: NameMatcher


def find_names(matchers: Sequence[NameMatcher], text: Text) -> list[Occurrence]:
    """Where a text has these names, longest first. Aarhus is not mentioned within Aarhus Airport."""
    matches = [_Match(first, last, matcher) for matcher in matchers for first, last in matcher.spelt(text)]
    matches.sort(key=lambda match: match.last - match.first, reverse=True)
    longest_at: dict[int, _Match] = {}

    def around(first: int, last: int) -> _Match | None:
        outer = longest_at.get(first)
        return outer if outer is longest_at.get(last - 1) else None

    found = []
    for match in matches:
        outer = around(match.first, match.last)
        if outer is None or not _hides(outer, match):
            found.append(Occurrence(match.first, match.last, match.matcher.part))
            for token in range(match.first, match.last):
                longest_at.setdefault(token, match)
    spelt_out = {occurrence.part for occurrence in found}
    for matcher in matchers:
        if matcher.part not in spelt_out:
            places = matcher.reworded(text)
            if not all(around(first, last) for first, last in places):
                found += [Occurrence(first, last, matcher.part) for first, last in places]
    return found


def _hides(outer: _Match, inner: _Match) -> bool:
    """Whether a name keeps one within it from counting. "Abilene, Texas" does mention Texas."""
    if (outer.first, outer.last) == (inner.first, inner.last):
        return False
    later_segments = outer.matcher.segments[1:]
    return inner.matcher is outer.matcher or set(inner.matcher.spellings).isdisjoint(later_segments)


def find_relations(
    triples: Sequence[InputPart], text: Text, mentions: Sequence[Occurrence]
) -> list[Occurrence]:
    """Where a text uses a word of a relation, outside the `mentions` of entities and keywords.

    A word that several triples have goes to the one whose object is nearest.
    """
    by_stem: dict[str, list[InputPart]] = {}
    for triple in triples:
        for stem in _relation_stems(triple.label.raw):
            by_stem.setdefault(stem, []).append(triple)
    taken = {token for mention in mentions for token in range(mention.first, mention.last)}
    places: dict[str, list[int]] = {}
    for mention in mentions:
        if mention.part.kind == "entity":
            places.setdefault(mention.part.identity, []).append(mention.first)

    def distance(triple: InputPart, token: int) -> int:
        # An object more often follows its relation, so one before it counts as twice as far.
        gaps = (place - token for place in places.get(triple.identity[2], ()))
        return min((gap if gap > 0 else -2 * gap for gap in gaps), default=2 * len(text.keys))

    found: list[Occurrence] = []
    for first, last, stem in _stems(text.keys):
        if stem in by_stem and first not in taken and last - 1 not in taken:
            triple = min(by_stem[stem], key=lambda triple: distance(triple, first))
            if found and found[-1].last >= first and found[-1].part in by_stem[stem]:
                found[-1] = found[-1]._replace(last=last)
            elif not found or found[-1].last <= first:
                found.append(Occurrence(first, last, triple))
    return found


@lru_cache(1 << 12)
def _relation_stems(relation: str) -> frozenset[str]:
    return frozenset(stem for _, _, stem in _stems(keys_of(relation)))


def _stems(keys: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each content word without its ending, or in Chinese each pair of characters, with its tokens."""
    for token, (key, following) in enumerate(pairwise([*keys, ""])):
        if not key.isascii():
            if not following.isascii():
                yield token, token + 2, key + following
        elif key not in FUNCTION_WORDS:
            yield token, token + 1, _stem(key)


@lru_cache(1 << 16)
def _stem(key: str) -> str:
    return _ENDING.sub("", key)
