"""The numbers that a text states, each with its sign, unit and bound."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from typing import NamedTuple

from kg2text.faithfulness.dates import Date, find_dates
from kg2text.faithfulness.numerals import Numeral, next_numeral
from kg2text.faithfulness.units import (
    COUNT,
    CURRENCY_SIGNS,
    MEASURES,
    TIMES,
    YEARS,
    Unit,
    read_unit,
    with_leading_per,
)
from kg2text.text.folding import Text


class Role(Enum):
    CLAIM = "claim"
    # "One", "first", a list's (1): an ordinary word, unless the input has another number in its place.
    IDIOM = "idiom"
    # The digits of B12 or 5-HT.
    CODE = "code"


class Bound(NamedTuple):
    """`firmness` is 2 if the value itself is ruled out (<), 1 if not (≤), and 0 for "over" and the like."""

    upper: bool
    firmness: int


@dataclass(slots=True)
class Number:
    """`start` to `end` is what a blank replaces, and the unit runs on to `stop`.

    Attributes:
        listed: Its unit is only guessed, from the end of a list: 10, 20 and 40 mg.
        dates: If it is a date, its readings.
        parts: The numbers that it is, if it is not one number.
        ratio: For both numbers of 120/80 or 1:1000, the pair.
    """

    start: int
    end: int
    stop: int
    value: Decimal | None
    role: Role = Role.CLAIM
    unit: Unit | None = None
    bound: Bound | None = None
    ordinal: bool = False
    fraction: bool = False
    scale: int = 0
    listed: bool = False
    dates: frozenset[Date] | None = None
    parts: tuple["Number", ...] = ()
    ratio: tuple[Decimal | None, Decimal | None] | None = None


_BOUNDS = {
    Bound(
        True, 1
    ): r"<=|< ?(?:or|/) ?=|[≤≦⩽]|not? (?:more|greater|higher) than|at most|不(?:超过|[大高多]于)|[至最]多",
    Bound(False, 1): r">=|> ?(?:or|/) ?=|[≥≧⩾]|not? (?:less|fewer|lower) than|at least|不[小低少]于|[至最]少",
    Bound(True, 2): r"<|(?:less|fewer|lower|younger|smaller) than|[小低少]于|不[足到]",
    Bound(False, 2): r"(?<![-=])>|(?:more|greater|higher|older|larger) than|[大高多]于|超过",
    Bound(True, 0): r"\b(?:under|below|up to|within)",
    Bound(False, 0): r"\b(?:over|above|exceed(?:s|ed|ing)?)",
}
_LEADING_BOUND = re.compile(rf"(?:{'|'.join(f'({words})' for words in _BOUNDS.values())}) ?\Z")
_BOUND_ENDINGS = frozenset("<>=≤≦⩽≥≧⩾于过多少足到ntrwoesdg")
_TRAILING_BOUND = re.compile(
    r" ?(?:(or (?:less|fewer|lower|younger|below)\b|及?以[下内])"
    r"|or (?:more|higher|older|above|greater)\b|及?以上)"
)
_MINUS = re.compile(
    r"(?:(?<![a-z\d%)\]+/])(?<!\+ / )(?<![a-z]-)-|(?<!or )\b(?:minus|negative) |(?<!正)负|零下)\Z"
)
_RANGE = re.compile(r" ?(?:--?|~|±|\+ ?/ ?-|/|[至到或]|) ?| (?:to|or|through) |-? (?:to|or)[ -]|-to-")
_LIST = re.compile(r" ?[,、和及] ?|,? (?:and|or|vs\.?|versus) ")
_MARKER_BEFORE = re.compile(r"(?:\A|[\n。:;.]) ?\(?\Z")
_MARKER_AFTER = re.compile(r"[.)、] ?[^\d ]")
_CODE_BEFORE = re.compile(r"[a-zα-ω]-?\Z")
# x2 is twice, q8h is every eight hours.
_NO_CODE_BEFORE = re.compile(r"(?<![a-z])[xq]\Z|[\dgl]x\Z|\b(?:day|week|month|year|age|mid|top|utc|gmt)-?\Z")
_CODE_AFTER = re.compile(
    r"""(?!mg|ml|mcg|[μu]g|iu|x\b|x\d|[ap]m\b)[a-zα-ω]{1,3}(?![a-z])
    | (?:,\d+)*'?-(?:[α-ω一-鿿]|[a-z]{9}|alpha|beta|hydr|oxo|keto|amino|meth|(?:ht|fu|asa|mp)\b)""",
    re.VERBOSE,
)
_AS_VALUE = re.compile(r"(?:\b(?:is|was|of|in|at) |[=:为是达有] ?)\Z")
_CLAUSE_END = re.compile(r" ?(?:[.,;。、]|\Z)| (?:and|above|below)\b")
_SHARE_AFTER = re.compile(r" (?:of|the)\b|数")
# Characters that make an ordinal or a score of the numeral before them.
_RANKS = ("型", "期", "级", "线", "代", "联", "价", "分", "成", "折")
_CHINESE_RANGE = re.compile(r"[二两三四五六七八九十]| ?[至到~或-] ?[\d二两三四五六七八九十]")
_NOT_COUNTING = re.compile(
    r"十二指|十分(?!钟)|[一二三四五六八九十]+[碳烷酸]|一(?:次性|度|分为|成不|年四季)|四分位"
    r"|一[日天周](?=[\d一二两三四五六七八九十])"  # 一日三次 is three times per day.
)


def find_numbers(text: Text) -> list[Number]:
    """In order, and not overlapping."""
    numbers: list[Number] = []
    place = 0
    while numeral := next_numeral(text.folded, place):
        number = _in_context(numeral, text, numbers[-1] if numbers else None)
        place = number.stop if number else numeral.end
        if number:
            numbers.append(number)
    if not numbers:
        return numbers
    for left, right in zip(numbers[-2::-1], numbers[:0:-1], strict=True):
        _share(left, right, text.folded)
    for start, end, dates in find_dates(text.folded, text.raw):
        inside = [number for number in numbers if number.start < end and number.end > start]
        if inside and not any(n.unit and n.stop > end and n.unit.is_dose for n in inside):  # March 5 mg.
            date = Number(start, end, end, None, dates=dates, parts=tuple(inside))
            numbers = sorted([date, *(n for n in numbers if n not in inside)], key=lambda n: n.start)
    return numbers


def _in_context(numeral: Numeral, text: Text, previous: Number | None) -> Number | None:
    start, end = numeral.start, numeral.end
    unit, stop = numeral.unit, end
    if not (unit and unit.per) and not (numeral.ordinal or numeral.style == "rank"):
        unit, stop = read_unit(text, end, unit)
    if unit and not text.raw.isascii():
        unit = with_leading_per(unit, text, start)
    if unit == YEARS and numeral.value and 1000 < numeral.value < 2200:  # 1923年 is no duration.
        unit = None
    number = Number(start, end, stop, numeral.value, unit=unit, ordinal=numeral.ordinal, scale=numeral.scale)
    number.fraction = numeral.style == "fraction"
    role = _ROLES[numeral.style](number, text, previous)
    if role is None:
        return None
    number.role = role
    if role is Role.CODE:
        number.unit, number.stop = None, end
        return number

    number.parts = tuple(
        Number(first, last, last, Decimal(text.folded[first:last])) for first, last in numeral.parts
    )
    if number.parts:
        number.parts[-1].unit, number.parts[-1].stop = unit, stop
    _read_sign(number, text.folded, previous)
    _read_bound(number, text.folded)
    return number


def _role_of_digits(number: Number, text: Text, previous: Number | None) -> Role:
    folded, start, end = text.folded, number.start, number.end
    whole = not re.search("[.·,]\\d{3}|[.·]", folded[start:end]) and not number.scale
    if whole and not (number.unit and number.unit.is_dose and number.stop - end > 1 + (folded[end] == " ")):
        attached = _CODE_BEFORE.search(folded, max(start - 2, 0), start)
        after_unit = attached and previous and previous.unit and previous.stop > attached.start()
        if attached and not after_unit and not _NO_CODE_BEFORE.search(folded, max(start - 6, 0), start):
            return Role.CODE if not folded.startswith("%", end) else Role.CLAIM
    if whole and not (number.unit or number.ordinal):
        if _CODE_AFTER.match(folded, end) or re.match("-[A-Z]{2}", text.raw[end : end + 3]):
            return Role.CODE
        marker = end - start < 3 and _MARKER_AFTER.match(folded, end)
        if marker and re.fullmatch(r"\.[一-鿿]", marker[0]):
            return Role.IDIOM
        if marker and _MARKER_BEFORE.search(folded, max(start - 3, 0), start):
            # After a colon, "5." ends a sentence, and only "(5)" or "5)" starts an item.
            return Role.IDIOM if folded[end] == ")" or folded[:start][-1:] in "\n。" else Role.CLAIM
    return Role.CLAIM


def _role_of_words(number: Number, text: Text, previous: Number | None) -> Role:
    if number.ordinal:
        return Role.IDIOM if number.value in (1, 2) else Role.CLAIM
    if number.value != 1 or _stands_as_value(number, text.folded):
        return Role.CLAIM
    return Role.CLAIM if number.unit and number.unit != TIMES else Role.IDIOM


def _role_of_chinese(number: Number, text: Text, previous: Number | None) -> Role | None:
    folded, start, end = text.folded, number.start, number.end
    if _NOT_COUNTING.match(folded, start):
        return None
    ranks = number.ordinal or folded[end : end + 2].lstrip().startswith(_RANKS)
    opens_range = _CHINESE_RANGE.match(folded, end)
    if number.value == 1 and end - start == 1:
        if folded[start - 1 : start] in set("这那每任同唯统单之进某另哪"):
            return None
        if number.unit and number.unit not in (COUNT, TIMES):
            return Role.CLAIM
        return Role.IDIOM if number.unit or ranks or opens_range else None
    signed = folded[:start].endswith(("负", "零下"))
    if number.unit or ranks or end - start > 1 or opens_range or signed or _stands_as_value(number, folded):
        return Role.CLAIM
    return None  # 二甲双胍, 四肢.


def _role_of_fraction(number: Number, text: Text, previous: Number | None) -> Role | None:
    if text.folded[number.start : number.end] not in ("half", "half a", "half an", "半"):
        return Role.CLAIM
    if previous and previous.ordinal and number.start - previous.stop < 2:  # The first half of.
        return None
    return Role.CLAIM if number.unit or _SHARE_AFTER.match(text.folded, number.end) else None


_ROLES = {
    "digits": _role_of_digits,
    "words": _role_of_words,
    "chinese": _role_of_chinese,
    "fraction": _role_of_fraction,
    "rank": lambda *_: Role.CLAIM,
}


def _stands_as_value(number: Number, folded: str) -> bool:
    """As in "the score was one." and in a label that is nothing else."""
    begins = not number.start or _AS_VALUE.search(folded, max(number.start - 5, 0), number.start)
    return bool(
        begins and _CLAUSE_END.match(folded, number.end) and (number.start or number.end == len(folded))
    )


def _read_sign(number: Number, folded: str, previous: Number | None) -> None:
    start = number.start
    if (currency := folded[max(start - 2, 0) : start].strip()[-1:]) in CURRENCY_SIGNS:
        if number.unit == Unit(MEASURES["m"]) and number.value:  # $75m.
            number.value, number.end = number.value.scaleb(6), number.stop
        number.unit = Unit(MEASURES[CURRENCY_SIGNS[currency]])
    if not number.value or not (minus := _MINUS.search(folded, max(start - 9, 0), start)):
        return
    gap = folded[previous.stop : start] if previous else ""
    # 3天-5天 and 10--25 are ranges, and so is -10--5, of two negative numbers.
    if gap != "-" and not (gap == "--" and previous and (previous.value or 0) >= 0):
        number.start, number.value, number.parts = minus.start(), -number.value, ()


def _read_bound(number: Number, folded: str) -> None:
    start = number.start
    if folded[max(start - 2, 0) : start].rstrip()[-1:] in _BOUND_ENDINGS and (
        leading := _LEADING_BOUND.search(folded, max(start - 18, 0), start)
    ):
        number.bound = list(_BOUNDS)[(leading.lastindex or 1) - 1]
    elif trailing := _TRAILING_BOUND.match(folded, number.stop):
        number.bound = Bound(bool(trailing[1]), 1)


def _share(left: Number, right: Number, folded: str) -> None:
    """The first number of a range or a list takes the unit of the last."""
    if Role.CODE in (left.role, right.role) or right.start - left.stop > 9:
        return
    gap = folded[left.stop : right.start]
    if left.value and right.value and 1000 < left.value < 2200 and gap.strip() in ("-", "/"):
        if not right.unit and left.value % 100 < right.value < 100:  # 2014-15.
            right.value += left.value - left.value % 100
    elif gap.strip() in ("/", ":"):
        left.ratio = right.ratio = (left.value, right.value)
    if left.unit or left.ordinal or right.ordinal or gap == " ":
        return
    between = gap == " and " and folded[: left.start].endswith("between ")
    if between or _RANGE.fullmatch(gap):
        left.unit, left.listed = right.unit, right.listed
        if right.role is Role.CLAIM:
            left.role = Role.CLAIM
        if right.scale and not left.scale and left.value and right.value:
            scaled = left.value.scaleb(right.scale)
            left.value, left.scale = (scaled, right.scale) if scaled < right.value else (left.value, 0)
    elif _LIST.fullmatch(gap):
        left.unit, left.listed = right.unit, True
