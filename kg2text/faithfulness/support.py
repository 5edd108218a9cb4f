"""What one input supports, and what a text does with it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Any

from kg2text.data.example import Example
from kg2text.faithfulness.findings import BLANK, Findings, Missing
from kg2text.faithfulness.input_numbers import InputNumber, InputNumbers
from kg2text.faithfulness.input_parts import InputPart, input_parts
from kg2text.faithfulness.known_names import KnownNames
from kg2text.faithfulness.name_matching import NameMatcher, Occurrence, find_names, find_relations, is_negated
from kg2text.faithfulness.numbers import Number, Usage, find_numbers
from kg2text.faithfulness.repetition import find_repetition
from kg2text.text.folding import FUNCTION_WORDS, CharacterRange, Text
from kg2text.text.scripts import starts_undelimited
from kg2text.text.variants import ROMAN_NUMERALS

# So many more tokens can still change a number: "18" + "of November", "50 m" + "g per kg".
OPEN_TOKENS = 2
_CODE = re.compile(r"[a-zα-ω\d]+(?:-[a-zα-ω\d]+)*(?:-\w)?")


class Support:
    """Checks texts against one input.

    A place is a `(start, end)` pair of character offsets into the text as given, and places come in order.
    Calls on the same text in a row share their work.

    Args:
        example: The input. Its references are not read.
        known: The names that a text may not add. Without them, no name is known. They have no bearing on
            which numbers are supported.
    """

    def __init__(self, example: Example, known: KnownNames | None = None) -> None:
        self.known = KnownNames() if known is None else known
        self.parts = input_parts(example)
        self.numbers = InputNumbers(self.parts)
        self.matchers = [NameMatcher(part) for part in self.parts if _is_found_by_spelling(part)]
        self.triples = [part for part in self.parts if part.kind == "triple"]
        self.relation_keys = {key for triple in self.triples for key in triple.label.keys}
        # The numbers within each name, Roman ones included.
        self.numbers_in_names = {m.part: values for m in self.matchers if (values := _values_in(m.part))}
        self._last = _Analysis(self, "")

    def check(self, text: str) -> Findings:
        """Everything that is wrong with a text, quoted from it."""

        def quoted(places: list[CharacterRange]) -> tuple[str, ...]:
            return tuple(text[start:end] for start, end in places)

        missing = self.missing(text)
        return Findings(
            unsupported_numbers=quoted(self.unsupported_numbers(text)),
            unsupported_names=quoted(self.unsupported_names(text)),
            missing_entities=missing.entities,
            missing_keywords=missing.keywords,
            repetition=quoted(self.repetition(text)),
        )

    def unsupported_numbers(self, text: str, finished: bool = True) -> list[CharacterRange]:
        """The places of the numbers that the input does not support, each with its unit.

        Args:
            finished: False for a half-written text. A number near its end then passes, as "5" may still
                become "50 mg".
        """
        analysis = self._analyse(text)
        places = [(number.start, number.unit_end) for number in analysis.unsupported_numbers]
        if finished:
            return places
        return [
            (start, end) for start, end in places if len(analysis.text.tokens(end, len(text))) > OPEN_TOKENS
        ]

    def unsupported_names(self, text: str, finished: bool = True) -> list[CharacterRange]:
        """The places of the known names that the input lacks, and of its own codes with other digits.

        Args:
            finished: False for a half-written text. A name at its end then passes, as "India" may still
                become "Indiana".
        """
        places = self._analyse(text).unsupported_names
        return [(start, end) for start, end in places if finished or end < len(text)]

    def missing(self, text: str) -> Missing:
        """The entities and keywords that a text does not mention."""
        found = {mention.part for mention in self._analyse(text).mentions}
        # A label of signs alone, such as "+", has no token to find.
        found.update(part for part in self.parts if not part.label.keys and part.label.raw in text)
        absent = [part for part in self.parts if part not in found]
        return Missing(
            entities=tuple(part.label.raw for part in absent if part.kind == "entity"),
            keywords=tuple(part.label.raw for part in absent if part.kind == "keyword"),
        )

    def repetition(self, text: str) -> list[CharacterRange]:
        """The places that repeat six words in a row, a sentence, or what came just before."""
        analysis = self._analyse(text)
        return find_repetition(
            analysis.text, [(mention.first, mention.last) for mention in analysis.mentions]
        )

    def spans(self, text: str) -> list[dict[str, Any]]:
        """Where the text's words match a part of the input.

        Returns:
            Dicts of `start`, `end`, `kind` and `source`, which do not overlap. The `kind` is "entity",
            "keyword" or "triple", and the `source` is the entity's key, the keyword, or the triple as a list.
        """
        analysis = self._analyse(text)
        relations = find_relations(self.triples, analysis.text, analysis.mentions)
        taken: set[int] = set()
        spans = []
        for first, last, part in analysis.mentions + relations:
            if taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                start, end = analysis.characters(first, last, part)
                source = list(part.identity) if part.kind == "triple" else part.identity
                spans.append({"start": start, "end": end, "kind": part.kind, "source": source})
        return sorted(spans, key=lambda span: span["start"])

    def blank(self, text: str) -> str:
        """The text with `BLANK` in place of each unsupported number. The number's unit stays."""
        # A blank changes how its neighbours read, as in a range, so the result is checked again.
        while numbers := self._analyse(text).unsupported_numbers:
            for number in reversed(numbers):
                text = text[: number.start] + BLANK + text[number.end :]
        return text

    def _analyse(self, text: str) -> "_Analysis":
        analysis = self._last
        if analysis.text.raw != text:
            analysis = self._last = _Analysis(self, text)
        return analysis


def _is_found_by_spelling(part: InputPart) -> bool:
    """An amount in digits is found by its value instead, since -5, 5 and 2.5 all hold the token 5."""
    return part.kind != "triple" and not (part.is_value and re.search(r"\d", part.label.folded))


def _values_in(part: InputPart) -> set[Decimal | None]:
    words = re.findall("[a-z]+", part.label.folded)
    roman = {Decimal(ROMAN_NUMERALS[word]) for word in words if word in ROMAN_NUMERALS}
    return {number.value for number in part.numbers} | roman


class _Analysis:
    """One text against one input. Each result is worked out once, when a method first needs it."""

    def __init__(self, support: Support, text: str) -> None:
        self.support, self.text = support, Text(text)

    @cached_property
    def numbers(self) -> list[tuple[Number, list[InputNumber]]]:
        """Each number of the text, with the numbers of the input that support it."""
        given = self.support.numbers
        return [(number, given.supporting(number, self.text)) for number in find_numbers(self.text)]

    @cached_property
    def unsupported_numbers(self) -> list[Number]:
        return [
            number for number, supporting in self.numbers if not supporting and self._needs_support(number)
        ]

    @cached_property
    def input_names(self) -> list[Occurrence]:
        """Where the text has a name of the input."""
        return find_names(self.support.matchers, self.text)

    @cached_property
    def unsupported_names(self) -> list[CharacterRange]:
        places, reached = [], 0
        for first, last in self.support.known.find(self.text):
            if first >= reached and not self._is_in_input(first, last):
                places.append(self.text.characters(first, last))
                reached = last
            elif self._is_within_input_name(first, last) or self._is_part_of_label(first, last):
                reached = max(reached, last)
        for start, end in self._altered_codes():
            if not any(start < other_end and other_start < end for other_start, other_end in places):
                places.append((start, end))
        return sorted(places)

    @cached_property
    def mentions(self) -> list[Occurrence]:
        """The input's names and values in the text. One within an unsupported name does not count."""
        unsupported = [self.text.tokens(start, end) for start, end in self.unsupported_names]
        names = [
            name
            for name in self.input_names
            if not any(name.first in tokens and name.last - 1 in tokens for tokens in unsupported)
        ]
        return names + self._input_values()

    def characters(self, first: int, last: int, part: InputPart) -> CharacterRange:
        """The characters of an occurrence. Those of a value include its signs, which are no tokens: -5%."""
        start, end = self.text.characters(first, last)
        if part.is_value:
            for number, _ in self.numbers:
                if number.start < end and start < number.unit_end:
                    start, end = min(start, number.start), max(end, number.unit_end)
        return start, end

    def _needs_support(self, number: Number) -> bool:
        given = self.support.numbers
        if number.usage is Usage.CODE:
            return False
        if number.usage is Usage.IDIOM and not given.contradict(number, self.text):
            return False
        return not self._belongs_to_input_name(number) and not given.counts_triples(number, self.text)

    def _altered_codes(self) -> Iterator[CharacterRange]:
        """The places of codes that the input has with other digits, such as B6 for B12."""
        given = self.support.numbers
        if not any(number.name_words for number in given.all):
            return
        for number, supporting in self.numbers:
            if not supporting and number.usage is Usage.CODE and given.contradict(number, self.text):
                for code in _CODE.finditer(self.text.folded):
                    if code.end() >= number.end:
                        yield code.span()
                        break

    def _input_values(self) -> list[Occurrence]:
        """Where the text states an amount or date of the input, with all its numbers and words."""
        # For each part, the occurrences of each of its numbers, by where that number starts in its label.
        stated: dict[InputPart, dict[int, list[Occurrence]]] = {}
        for number, supporting in self.numbers:
            if not supporting or not (tokens := self.text.tokens(number.start, number.unit_end)):
                continue
            # "One of" does not state a 1, and the 12 of Apollo 12 counts no floors.
            is_mere_word = number.usage is Usage.IDIOM and not number.ordinal and not number.unit
            if is_mere_word or self._is_within_input_name(tokens.start, tokens.start + 1):
                continue
            for given in supporting:
                if given.part.is_value and (number.usage is not Usage.CODE or given.name_words):
                    occurrence = Occurrence(tokens.start, tokens.stop, given.part)
                    stated.setdefault(given.part, {}).setdefault(given.number.start, []).append(occurrence)
        found: list[Occurrence] = []
        for part in self.support.parts:
            if part in stated and part.words.issubset(self.text.keys):
                claims = {number.start for number in part.numbers if number.usage is Usage.CLAIM}
                if claims <= stated[part].keys():
                    found.extend(chain.from_iterable(stated[part].values()))
        return found

    def _belongs_to_input_name(self, number: Number) -> bool:
        """Within a name as the input spells it, a number is the input's, whatever word comes next."""
        numbers_in_names = self.support.numbers_in_names
        if not numbers_in_names or number.bound or (number.unit and number.unit.is_dose):
            return False
        tokens = self.text.tokens(number.start, number.end)
        around = (
            name for name in self.input_names if name.first <= tokens.start and tokens.stop <= name.last
        )
        return any(number.value in numbers_in_names.get(name.part, ()) for name in around)

    def _is_within_input_name(self, first: int, last: int) -> bool:
        return any(name.first <= first and last <= name.last for name in self.input_names)

    def _is_in_input(self, first: int, last: int) -> bool:
        """Whether these tokens are part of a label, or made of the input's names and its relations' words."""
        if self._is_within_input_name(first, last):
            return True
        keys = self.text.keys
        rest = [
            keys[token] for token in range(first, last) if not self._is_within_input_name(token, token + 1)
        ]
        if starts_undelimited(keys[first]):  # A relation's characters are no words by themselves.
            is_made_of_input = not rest
        else:  # The A of vitamin A is no article.
            is_made_of_input = all(
                key in self.support.relation_keys or (key in FUNCTION_WORDS and key != "a") for key in rest
            )
        return is_made_of_input or self._is_part_of_label(first, last)

    def _is_part_of_label(self, first: int, last: int) -> bool:
        joined = "".join(self.text.keys[first:last])
        for part in self.support.parts:
            if all(is_negated(part.label.keys, start) for start, _ in part.label.find(joined)):
                continue  # The label does not have these tokens, or has only their opposite.
            # A piece of a Chinese name may be another thing, so the text must have the whole name too.
            may_shorten = part.kind == "triple" or part.is_value or not starts_undelimited(joined)
            if may_shorten or any(name.part is part for name in self.input_names):
                return True
        return False
