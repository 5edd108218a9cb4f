"""What one input supports, and what a text does with it."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from kg2text.data.example import Example
from kg2text.faithfulness.findings import Findings
from kg2text.faithfulness.given_numbers import Given, GivenNumbers
from kg2text.faithfulness.known import KnownNames
from kg2text.faithfulness.mentions import Mention, Name, find_mentions, relation_words
from kg2text.faithfulness.numbers import Number, Role, find_numbers
from kg2text.faithfulness.repetition import find_repetition
from kg2text.faithfulness.sources import InputPart, sources_of
from kg2text.text.folding import BLANK, FUNCTION_WORDS, NEGATING_PREFIXES, Span, Text
from kg2text.text.pieces import is_unspaced

# So many more tokens can still change a number: "18" + "of November", "50 m" + "g per kg".
OPEN_TOKENS = 2
_CODE_CHARACTERS = re.compile(r"[a-zα-ω\d]+(?:-[a-zα-ω\d]+)*(?:-\w)?")


class Missing(NamedTuple):
    """Labels, in the input's order."""

    entities: tuple[str, ...]
    keywords: tuple[str, ...]


class Support:
    """Checks texts against one input. See the package's docstring."""

    def __init__(self, example: Example, known: KnownNames | None = None) -> None:
        self.known = KnownNames() if known is None else known
        self.sources = sources_of(example)
        self.numbers = GivenNumbers(self.sources)
        # Equal digits make no equal value, as in -5, 5 and 2.5. Equal words do.
        spelt = (s for s in self.sources if not (s.is_value and re.search(r"\d", s.label.folded)))
        self.names = [Name(source) for source in spelt if source.kind != "triple"]
        self.triples = [source for source in self.sources if source.kind == "triple"]
        self.relation_keys = {key for triple in self.triples for key in triple.label.keys}
        self.has_numbered_names = any(name.source.numbers for name in self.names)
        self._last = _Reading(self, "")

    def unsupported_numbers(self, text: str, finished: bool = True) -> list[Span]:
        reading = self._read(text)
        numbers = reading.unsupported_numbers
        if numbers and not finished:
            numbers = [n for n in numbers if len(reading.text.tokens(n.stop, len(text))) > OPEN_TOKENS]
        return [(number.start, number.stop) for number in numbers]

    def unsupported_names(self, text: str, finished: bool = True) -> list[Span]:
        return [
            (start, end) for start, end in self._read(text).unsupported_names if finished or end < len(text)
        ]

    def missing(self, text: str) -> Missing:
        found = {mention.source for mention in self._read(text).mentions}
        # A label of signs alone, such as "+", has no token to find.
        absent = [s for s in self.sources if s not in found and (s.label.keys or s.label.raw not in text)]
        entities, keywords = (
            [s.label.raw for s in absent if s.kind == kind] for kind in ("entity", "keyword")
        )
        return Missing(tuple(entities), tuple(keywords))

    def repetition(self, text: str) -> list[Span]:
        reading = self._read(text)
        return find_repetition(reading.text, [mention[:2] for mention in reading.mentions])

    def spans(self, text: str) -> list[dict[str, Any]]:
        reading = self._read(text)
        taken: set[int] = set()
        spans = []
        for first, last, source in reading.mentions + relation_words(
            self.triples, reading.text, reading.mentions
        ):
            if taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                start, end = reading.characters(first, last, source)
                identity = list(source.identity) if source.kind == "triple" else source.identity
                spans.append({"start": start, "end": end, "kind": source.kind, "source": identity})
        return sorted(spans, key=lambda span: span["start"])

    def check(self, text: str) -> Findings:
        numbers, names, repetition = (
            tuple(text[start:end] for start, end in find(text))
            for find in (self.unsupported_numbers, self.unsupported_names, self.repetition)
        )
        return Findings(numbers, names, *self.missing(text), repetition)

    def blank(self, text: str) -> str:
        # A blank changes how its neighbours read, as in a range, so the result is checked again.
        while numbers := self._read(text).unsupported_numbers:
            for number in reversed(numbers):
                text = text[: number.start] + BLANK + text[number.end :]
        return text

    def _read(self, text: str) -> "_Reading":
        reading = self._last
        if reading.text.raw != text:
            reading = self._last = _Reading(self, text)
        return reading


class _Reading:
    """One text against one input. Each part is worked out once, when a method first needs it."""

    def __init__(self, support: Support, text: str) -> None:
        self.support, self.text = support, Text(text)

    @cached_property
    def numbers(self) -> list[tuple[Number, list[Given]]]:
        given = self.support.numbers
        return [(number, given.supporting(number, self.text)) for number in find_numbers(self.text)]

    @cached_property
    def unsupported_numbers(self) -> list[Number]:
        return [
            number
            for number, givens in self.numbers
            if not givens and (number.role is Role.CLAIM or self._is_contradicted(number, Role.IDIOM))
            if not self._is_quoted(number) and not self.support.numbers.tallies(number, self.text)
        ]

    @cached_property
    def named(self) -> list[Mention]:
        return find_mentions(self.support.names, self.text)

    @cached_property
    def unsupported_names(self) -> list[Span]:
        spans, reached = [], 0
        for first, last in self.support.known.find(self.text):
            if first >= reached and not self._is_in_input(first, last):
                spans.append(self.text.characters(first, last))
                reached = last
            elif self._is_within_mention(first, last) or self._is_part_of_label(first, last):
                reached = max(reached, last)
        if any(given.beside for given in self.support.numbers.all):
            for number, givens in self.numbers:
                if not givens and self._is_contradicted(number, Role.CODE):
                    codes = (code.span() for code in _CODE_CHARACTERS.finditer(self.text.folded))
                    start, end = next((code for code in codes if code[1] >= number.end), (0, 0))
                    if start < end and not any(start < stop and begin < end for begin, stop in spans):
                        spans.append((start, end))
        return sorted(spans)

    @cached_property
    def mentions(self) -> list[Mention]:
        """Of names and of values, less those within another name: 羟氯喹 does not mention 氯喹."""
        foreign = [self.text.tokens(start, end) for start, end in self.unsupported_names]
        named = [
            m for m in self.named if not any(m.first in other and m.last - 1 in other for other in foreign)
        ]
        return named + self._values()

    def characters(self, first: int, last: int, source: InputPart) -> Span:
        """A value's signs, as in -5%, are no tokens, and yet they are part of its span."""
        start, end = self.text.characters(first, last)
        for number, _ in self.numbers if source.is_value else ():
            if number.start < end and start < number.stop:
                start, end = min(start, number.start), max(end, number.stop)
        return start, end

    def _values(self) -> list[Mention]:
        stated: dict[InputPart, dict[int, list[Mention]]] = {}
        for number, givens in self.numbers:
            if not givens or not (tokens := self.text.tokens(number.start, number.stop)):
                continue
            # "One of" does not state a 1, and the 12 of Apollo 12 counts no floors.
            idle = number.role is Role.IDIOM and not number.ordinal and not number.unit
            if idle or self._is_within_mention(tokens.start, tokens.start + 1):
                continue
            for given in givens:
                if given.source.is_value and (number.role is not Role.CODE or given.beside):
                    mention = Mention(tokens.start, tokens.stop, given.source)
                    stated.setdefault(given.source, {}).setdefault(given.number.start, []).append(mention)
        return [
            mention
            for source in self.support.sources
            if source in stated and source.words.issubset(self.text.keys)
            if all(n.start in stated[source] for n in source.numbers if n.role is Role.CLAIM)
            for mentions in stated[source].values()
            for mention in mentions
        ]

    def _is_contradicted(self, number: Number, role: Role) -> bool:
        return number.role is role and self.support.numbers.contradict(number, self.text)

    def _is_quoted(self, number: Number) -> bool:
        """Within a name as the input spells it, a number is the input's, whatever word comes next."""
        if not self.support.has_numbered_names or number.bound or (number.unit and number.unit.is_dose):
            return False
        tokens = self.text.tokens(number.start, number.end)
        around = [m.source for m in self.named if m.first <= tokens.start and tokens.stop <= m.last]
        return any(number.value == theirs.value for source in around for theirs in source.numbers)

    def _is_within_mention(self, first: int, last: int) -> bool:
        return any(mention.first <= first and last <= mention.last for mention in self.named)

    def _is_in_input(self, first: int, last: int) -> bool:
        """Made of the input's names and relation words, as "Abilene, Texas" may be, or part of a label."""
        if self._is_within_mention(first, last):
            return True
        keys = self.text.keys
        rest = [keys[token] for token in range(first, last) if not self._is_within_mention(token, token + 1)]
        if is_unspaced(keys[first]):
            if not rest:
                return True
        elif all(key in self.support.relation_keys or (key in FUNCTION_WORDS and key != "a") for key in rest):
            return True
        return self._is_part_of_label(first, last)

    def _is_part_of_label(self, first: int, last: int) -> bool:
        joined = "".join(self.text.keys[first:last])
        for source in self.support.sources:
            for start, _ in source.label.find(joined):
                if start and source.label.keys[start - 1] in NEGATING_PREFIXES:
                    continue
                # Without spaces a part may be another thing, so the text must have the whole name too.
                abridges = source.kind == "triple" or source.is_value or not is_unspaced(joined)
                if abridges or any(mention.source is source for mention in self.named):
                    return True
        return False
