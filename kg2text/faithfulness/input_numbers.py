"""The numbers that an input gives, and which of them support a number in a text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from kg2text.faithfulness.input_parts import InputPart
from kg2text.faithfulness.numbers import Bound, Number, Usage, could_be_year
from kg2text.faithfulness.units import COUNT, PERCENT, TIMES, YEARS, Measure, Unit, named_periods, named_unit
from kg2text.text.folding import FUNCTION_WORDS, Text, key_set, keys_of

# Within a name, a number under this means nothing once it is parted from the name's words.
SMALL_NUMBER = 100
_AGE = key_set("age aged 龄")
# Words that may follow a number without being what it counts.
_NO_UNITS = FUNCTION_WORDS | key_set("long high tall wide deep old total respectively orally once twice")
_WORD_AFTER = re.compile(r"[ -]?[a-z]")
_LETTER_BEFORE = re.compile(r"[a-zα-ω]-?\Z")


class InputNumber(NamedTuple):
    """A number in one part of the input.

    Attributes:
        unit: Its own unit, or else the one that its relation names.
        name_words: If the number belongs to a name, as in "type 2", the keys of the name's words. A text
            must put one of them next to the number.
    """

    number: Number
    part: InputPart
    unit: Unit | None = None
    name_words: frozenset[str] | None = None


class InputNumbers:
    """All numbers of one input. Below, `given` is one of these, and `stated` is a number of a text."""

    def __init__(self, parts: Sequence[InputPart]) -> None:
        self.all = [given for part in parts for given in _numbers_of(part)]
        self._words = {key for part in parts for key in part.label.keys}
        self._ratios = {given.number.ratio for given in self.all}
        self._periods = {period for part in parts for period in _periods(part)}
        # How many triples a subject has with one relation, paired with each word of that relation.
        counts = Counter((part.identity[0], part.label) for part in parts if part.kind == "triple")
        self._triple_counts = {
            (count, key) for (_, relation), count in counts.items() if count > 1 for key in relation.keys
        }

    def counts_triples(self, stated: Number, text: Text) -> bool:
        """Whether a number word counts triples, as "two side effects" does two of that relation."""
        if stated.unit not in (None, COUNT) or stated.ordinal or text.folded[stated.start].isdecimal():
            return False
        after = text.tokens(0, stated.unit_end).stop
        following = [key for key in text.keys[after : after + 3] if key not in FUNCTION_WORDS]
        return any((stated.value, key) in self._triple_counts for key in following)

    def supporting(self, stated: Number, text: Text) -> list[InputNumber]:
        """The input's numbers that a stated one may have come from. With none, it is unsupported."""
        if stated.dates is not None:
            found = [given for given in self.all if _has_date(given, stated, text)]
            written = keys_of(text.folded[stated.start : stated.end])
            # June 1963 may come from "June" and "1963".
            months = {key for key in written if key.isalpha() and len(key) > 2} - FUNCTION_WORDS
            if found or not months <= self._words:
                return found
        elif stated.ratio and stated.ratio not in self._ratios and stated.ratio[::-1] in self._ratios:
            return []  # 80/120 for 120/80.
        elif found := [given for given in self.all if self._supports(given, stated, text)]:
            return found
        by_component = [self.supporting(component, text) for component in stated.components]
        return [given for found in by_component for given in found] if all(by_component) else []

    def contradict(self, stated: Number, text: Text) -> bool:
        """Whether the input has another number in its place: first-line for second-line, B6 for B12."""
        return any(_has_same_place(given, stated, text) for given in self.all)

    def _supports(self, given: InputNumber, stated: Number, text: Text) -> bool:
        given_value, value = given.number.value, stated.value
        if given_value is None or value is None:
            return _same_spelling(given, stated, text)
        # A tokenizer parts a minus sign from its number, and then it looks like a dash.
        if given_value < 0 < value and text.folded.endswith("- ", 0, stated.start):
            value = -value
        if not _same_bound(given.number.bound, stated.bound):
            return False
        if given.unit and stated.unit:
            return any(
                self._same_amount(given_value, given_unit, value, stated_unit)
                for given_unit, stated_unit in product(given.unit.meanings(), stated.unit.meanings())
            )
        if given.unit == PERCENT and stated.fraction:
            return given_value == 100 * value
        if given_value != value:
            return False
        if given.name_words and given.name_words.isdisjoint(text.neighbours(stated.start, stated.end)):
            return False
        if stated.unit:
            is_age = stated.unit == YEARS and any(_AGE.intersection(r.keys) for r in given.part.relations)
            return stated.unit_is_guessed or stated.unit.is_harmless or is_age
        return not self._counts_something_else(given, stated, text)

    def _same_amount(self, given_value: Decimal, given: Unit, stated_value: Decimal, stated: Unit) -> bool:
        """Whether two values in their units are one amount, as 0.5 mg/mL and 0.5 g/L are.

        A text may leave out "per day", or take it from elsewhere in the input, but never "per kg". Periods
        are not converted, because 35 mg a week is another regimen than 5 mg a day.
        """
        if given.measure.dimension != stated.measure.dimension:
            return False
        if given.measure.dimension == "count" and not stated.per:  # 300 people, for 300 per square mile.
            return given_value == stated_value
        if not stated.periods <= (given.periods or self._periods):
            return False
        return given.in_base_units(given_value) == stated.in_base_units(stated_value)

    def _counts_something_else(self, given: InputNumber, stated: Number, text: Text) -> bool:
        """Whether a number without a unit counts another thing: 50 mg supports a bare 50, but not 50 rats."""
        if given.unit is None or given.unit.measure.dimension == "count" or stated.usage is Usage.CODE:
            return False
        if not _WORD_AFTER.match(text.raw, stated.end):
            return False
        _, after = text.neighbours(stated.start, stated.end)
        return after not in _NO_UNITS and after not in self._words


def _numbers_of(part: InputPart) -> Iterator[InputNumber]:
    relation_units = [unit for unit in map(named_unit, part.relations) if unit] if part.is_value else []
    for number in part.numbers:
        if number.dates is not None:
            yield InputNumber(number, part)
            for year in {date.year for date in number.dates if date.year}:
                yield InputNumber(replace(number, value=Decimal(year), dates=None), part)
            continue
        unit = number.unit
        # The 1923 of "opening year" is no duration.
        if not unit and relation_units and not (relation_units == [YEARS] and could_be_year(number.value)):
            unit = relation_units[0]
        yield InputNumber(number, part, unit, _name_words(number, part))


def _name_words(number: Number, part: InputPart) -> frozenset[str] | None:
    is_small = number.value is not None and 0 <= number.value < SMALL_NUMBER and number.value % 1 == 0
    belongs_to_name = number.usage is Usage.CODE or (is_small and not number.unit and not part.is_value)
    if not belongs_to_name:
        return None
    own_tokens = part.label.tokens(number.start, number.end)
    words = {key for token, key in enumerate(part.label.keys) if token not in own_tokens} - FUNCTION_WORDS
    words.update(key for key in part.label.neighbours(number.start, number.end) if key)
    return frozenset(words) or None


def _periods(part: InputPart) -> set[Measure]:
    """The periods that hold for any dose: "once daily" and "daily dose" name one, "twice daily" does not."""
    periods: set[Measure] = set()
    for number in part.numbers:
        if number.unit and number.unit.periods:
            if number.value != 1 or number.unit.measure != TIMES.measure:
                return set()
            periods |= number.unit.periods
    return periods | named_periods(part.label.folded)


def _has_same_place(given: InputNumber, stated: Number, text: Text) -> bool:
    """Whether the two numbers stand next to the same word."""
    before, after = text.neighbours(stated.start, stated.end)
    given_before, given_after = given.part.label.neighbours(given.number.start, given.number.end)
    if stated.usage is Usage.CODE:
        follows_letter = _LETTER_BEFORE.search(text.folded, max(stated.start - 2, 0), stated.start)
        return bool(given.name_words) and (before == given_before if follows_letter else after == given_after)
    follows_same_word = before == given_before and _is_content_word(before)
    if given.name_words and follows_same_word and not stated.ordinal:
        return True
    if not _is_content_word(after):
        return False
    # "One floor" takes the place of the value of "floor count".
    is_count = given.part.is_value and not (stated.ordinal or given.number.dates)
    return after == given_after or (is_count and any(after in r.keys for r in given.part.relations))


def _is_content_word(key: str) -> bool:
    return bool(key) and key not in FUNCTION_WORDS


def _has_date(given: InputNumber, stated: Number, text: Text) -> bool:
    if not stated.dates:
        return _same_spelling(given, stated, text)
    return any(date.supports(other) for date in given.number.dates or () for other in stated.dates)


def _same_spelling(given: InputNumber, stated: Number, text: Text) -> bool:
    """Only the same spelling can support a number that has no value, such as February 30."""
    written = given.part.label.folded[given.number.start : given.number.unit_end]
    return written == text.folded[stated.start : stated.unit_end]


def _same_bound(given: Bound | None, stated: Bound | None) -> bool:
    if given and stated:
        return given.upper == stated.upper
    if given:  # p < 0.05 does not support p = 0.05.
        return given.kind == "loose"
    return stated is None or stated.kind != "strict"  # 4 g supports "up to 4 g" but not "more than 4 g".
