"""The numbers that an input gives, and which of them support a number in a text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from kg2text.faithfulness.numbers import Bound, Number, Role
from kg2text.faithfulness.sources import InputPart
from kg2text.faithfulness.units import COUNT, PERCENT, TIMES, YEARS, Measure, Unit, named_periods, named_unit
from kg2text.text.folding import FUNCTION_WORDS, Text, key_set, keys_of

# Within a name, a number under this means nothing once it is parted from the name's words.
SMALL = 100
_AGE = key_set("age aged 龄")
_NO_UNITS = FUNCTION_WORDS | key_set("long high tall wide deep old total respectively orally once twice")
_WORD_AFTER = re.compile(r"[ -]?[a-z]")


class Given(NamedTuple):
    """A number of the input. If it has `beside`, a text must put one of those words next to it."""

    number: Number
    source: InputPart
    unit: Unit | None
    beside: frozenset[str] | None


class GivenNumbers:
    def __init__(self, sources: Sequence[InputPart]) -> None:
        self.all = [given for source in sources for given in _givens(source)]
        self._words = {key for source in sources for key in source.label.keys}
        self._ratios = {given.number.ratio for given in self.all}
        self._periods = {period for source in sources for period in _periods(source)}
        facts = Counter((s.identity[0], s.label) for s in sources if s.kind == "triple")
        self._tallies = {(n, key) for (_, relation), n in facts.items() for key in relation.keys if n > 1}

    def tallies(self, number: Number, text: Text) -> bool:
        """Whether it counts the input's facts, as "two side effects" does two triples of that relation."""
        if number.unit not in (None, COUNT) or number.ordinal or text.folded[number.start].isdecimal():
            return False
        following = text.keys[text.tokens(0, number.stop).stop :][:3]
        return any((number.value, key) in self._tallies for key in following if key not in FUNCTION_WORDS)

    def supporting(self, number: Number, text: Text) -> list[Given]:
        """What the number may have come from; nothing if it is unsupported."""
        if number.dates is not None:
            found = [given for given in self.all if _has_date(given, number, text)]
            written = keys_of(text.folded[number.start : number.end])
            # June 1963 may come from "June" and "1963".
            months = {key for key in written if key.isalpha() and len(key) > 2} - FUNCTION_WORDS
            if found or not months <= self._words:
                return found
        elif number.ratio and number.ratio not in self._ratios and number.ratio[::-1] in self._ratios:
            return []
        elif found := [given for given in self.all if self._supports(given, number, text)]:
            return found
        parts = [self.supporting(part, text) for part in number.parts]
        return [given for found in parts for given in found] if all(parts) else []

    def contradict(self, number: Number, text: Text) -> bool:
        """Whether the input has another number in its place: first-line for second-line, B6 for B12."""
        before, after = text.neighbours(number.start, number.end)
        for given in self.all:
            label, theirs = given.source.label, given.number
            left, right = label.neighbours(theirs.start, theirs.end)
            if number.role is Role.CODE:
                glued_left = re.search(r"[a-zα-ω]-?\Z", text.folded[max(number.start - 2, 0) : number.start])
                if given.beside and (before == left if glued_left else after == right):
                    return True
            elif (
                given.beside and not number.ordinal and before == left and left and left not in FUNCTION_WORDS
            ):
                return True
            elif after and after not in FUNCTION_WORDS:
                counted = given.source.is_value and not (number.ordinal or theirs.dates)
                if after == right or (counted and any(after in r.keys for r in given.source.relations)):
                    return True
        return False

    def _supports(self, given: Given, number: Number, text: Text) -> bool:
        theirs, ours = given.number, number
        if theirs.value is None or ours.value is None:
            return _same_spelling(given, ours, text)
        # A tokenizer parts a minus sign from its number, and then it looks like a dash.
        parted = theirs.value < 0 < ours.value and text.folded.endswith("- ", 0, ours.start)
        value = -ours.value if parted else ours.value
        if not _same_bound(theirs.bound, ours.bound):
            return False
        if given.unit and ours.unit:
            same = theirs.value * given.unit.measure.size == value * ours.unit.measure.size
            return same and self._same_kind(given.unit, ours.unit)
        if given.unit == PERCENT and ours.fraction:
            return theirs.value == 100 * value
        if theirs.value != value:
            return False
        if given.beside is not None and given.beside.isdisjoint(text.neighbours(ours.start, ours.end)):
            return False
        if ours.unit:
            is_age = ours.unit == YEARS and any(_AGE.intersection(r.keys) for r in given.source.relations)
            return ours.listed or ours.unit.is_harmless or is_age
        return given.unit is None or not self._counts_something_else(given, ours, text)

    def _same_kind(self, given: Unit, stated: Unit) -> bool:
        """A text may leave out "per day", or take it from elsewhere in the input; never so "per kg"."""
        if given.measure.dimension != stated.measure.dimension:
            return False
        if given.measure.dimension == "count" and not stated.per:
            return True
        allowed = given.periods or self._periods
        return given.per - given.periods == stated.per - stated.periods and stated.periods <= allowed

    def _counts_something_else(self, given: Given, number: Number, text: Text) -> bool:
        """50 mg supports a bare 50, but not 50 grains or 50 rats."""
        if given.unit is None or given.unit.measure.dimension == "count" or number.role is Role.CODE:
            return False
        if not _WORD_AFTER.match(text.raw, number.end):
            return False
        after = text.neighbours(number.start, number.end)[1]
        return after not in _NO_UNITS and after not in self._words


def _givens(source: InputPart) -> Iterator[Given]:
    named = (
        [unit for relation in source.relations if (unit := named_unit(relation))] if source.is_value else []
    )
    for number in source.numbers:
        if number.dates is not None:
            yield Given(number, source, None, None)
            for year in {date.year for date in number.dates if date.year}:
                yield Given(replace(number, value=Decimal(year), dates=None), source, None, None)
            continue
        small = number.value is not None and 0 <= number.value < SMALL and number.value % 1 == 0
        in_name = number.role is Role.CODE or (small and not number.unit and not source.is_value)
        is_year = number.value is not None and 1000 < number.value < 2200 and named == [YEARS]
        unit = number.unit or (named[0] if named and not is_year else None)
        beside = None
        if in_name:
            own = source.label.tokens(number.start, number.end)
            others = {key for token, key in enumerate(source.label.keys) if token not in own}
            others = (others - FUNCTION_WORDS).union(source.label.neighbours(number.start, number.end))
            beside = frozenset(others - {""})
        yield Given(number, source, unit, beside or None)


def _periods(source: InputPart) -> set[Measure]:
    """Those that hold for any dose: "once daily" and "daily dose" name one, "twice daily" does not."""
    periods: set[Measure] = set()
    for number in source.numbers:
        if number.unit and number.unit.periods:
            if number.value != 1 or number.unit.measure != TIMES.measure:
                return set()
            periods |= number.unit.periods
    return periods | named_periods(source.label.folded)


def _has_date(given: Given, stated: Number, text: Text) -> bool:
    if not stated.dates:
        return _same_spelling(given, stated, text)
    return any(theirs.supports(ours) for theirs in given.number.dates or () for ours in stated.dates)


def _same_spelling(given: Given, stated: Number, text: Text) -> bool:
    """All that can support what has no value, such as February 30."""
    written = given.source.label.folded[given.number.start : given.number.stop]
    return written == text.folded[stated.start : stated.stop]


def _same_bound(given: Bound | None, stated: Bound | None) -> bool:
    if given and stated:
        return given.upper == stated.upper
    # 4 g supports "up to 4 g" but not "more than 4 g", and p < 0.05 does not support p = 0.05.
    return not (stated and stated.firmness == 2) and not (given and given.firmness)
