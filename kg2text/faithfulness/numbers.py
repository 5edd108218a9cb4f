"""The numbers that a text states, each with its sign, unit and bound."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from itertools import pairwise
from typing import Literal, NamedTuple

from kg2text.faithfulness.dates import Date, find_dates
from kg2text.faithfulness.numerals import Numeral, next_numeral
from kg2text.faithfulness.units import (
    COUNT,
    CURRENCY_SIGNS,
    TIMES,
    YEARS,
    Unit,
    read_unit,
    with_leading_per,
)
from kg2text.text.folding import Text


class Usage(Enum):
    """What a number does in its sentence."""

    # It states an amount, which the input must support.
    CLAIM = "claim"
    # It is an ordinary word, such as "one of" or a list's (1), unless the input has another number there.
    IDIOM = "idiom"
    # It is part of a name, such as B12 or 5-HT.
    CODE = "code"


class Bound(NamedTuple):
    """A limit on a number.

    Attributes:
        upper: Whether the true value lies below the number.
        kind: "strict" rules the number itself out (<), and "inclusive" does not (≤). "loose" is for words
            such as "over" and "within", which need not set a limit at all.
    """

    upper: bool
    kind: Literal["strict", "inclusive", "loose"]


@dataclass(slots=True)
class Number:
    """A number with what its context says about it.

    Attributes:
        start, end: The characters that a blank replaces.
        unit_end: Where its unit ends, or `end` if it has none.
        value: None for a date, and for what looks like a number and cannot be read.
        scale: The power of ten in "5 million", which the other end of a range shares.
        unit_is_guessed: Whether its unit comes from the end of a list, as in "10, 20 and 40 mg".
        dates: If it is a date, the dates that it could mean.
        components: If it could also be several numbers, as a date or "1 , 500" could, those numbers.
        ratio: For each number of 120/80 or 1:1000, the values of both.
    """

    start: int
    end: int
    unit_end: int
    value: Decimal | None
    usage: Usage = Usage.CLAIM
    unit: Unit | None = None
    bound: Bound | None = None
    ordinal: bool = False
    fraction: bool = False
    scale: int = 0
    unit_is_guessed: bool = False
    dates: frozenset[Date] | None = None
    components: tuple["Number", ...] = ()
    ratio: tuple[Decimal | None, Decimal | None] | None = None


# The words that set each bound before a number.
_BOUNDS = {
    Bound(True, "inclusive"): (
        r"<=|< ?(?:or|/) ?=|[≤≦⩽]|not? (?:more|greater|higher) than|at most|不(?:超过|[大高多]于)|[至最]多"
    ),
    Bound(False, "inclusive"): (
        r">=|> ?(?:or|/) ?=|[≥≧⩾]|not? (?:less|fewer|lower) than|at least|不[小低少]于|[至最]少"
    ),
    Bound(True, "strict"): r"<|(?:less|fewer|lower|younger|smaller) than|[小低少]于|不[足到]",
    Bound(False, "strict"): r"(?<![-=])>|(?:more|greater|higher|older|larger) than|[大高多]于|超过",
    Bound(True, "loose"): r"\b(?:under|below|up to|within)",
    Bound(False, "loose"): r"\b(?:over|above|exceed(?:s|ed|ing)?)",
}
# It has one group for each bound, in that order.
_LEADING_BOUND = re.compile(rf"(?:{'|'.join(f'({words})' for words in _BOUNDS.values())}) ?\Z")
# The last characters of those words, which rule most numbers out faster than the pattern does.
_BOUND_ENDINGS = frozenset("<>=≤≦⩽≥≧⩾于过多少足到ntrwoesdg")
_TRAILING_BOUND = re.compile(
    r" ?(?:(or (?:less|fewer|lower|younger|below)\b|及?以[下内])"
    r"|or (?:more|higher|older|above|greater)\b|及?以上)"
)
# A minus sign, but not a hyphen, nor the end of +/-, "positive or negative" or 正负.
_MINUS = re.compile(
    r"(?:(?<![a-z\d%)\]+/])(?<!\+ / )(?<![a-z]-)-|(?<!or )\b(?:minus|negative) |(?<!正)负|零下)\Z"
)
# What stands between two numbers of a range, and of a list.
_RANGE = re.compile(r" ?(?:--?|~|±|\+ ?/ ?-|/|[至到或]|) ?| (?:to|or|through) |-? (?:to|or)[ -]|-to-")
_LIST = re.compile(r" ?[,、和及] ?|,? (?:and|or|vs\.?|versus) ")
# What stands around the number of a list's item, as in "(1) to treat".
_MARKER_BEFORE = re.compile(r"(?:\A|[\n。:;.]) ?\(?\Z")
_MARKER_AFTER = re.compile(r"[.)、] ?[^\d ]")
# What stands around the digits of a name, as in IL-6 and 5-fluorouracil.
_CODE_BEFORE = re.compile(r"[a-zα-ω]-?\Z")
# x2 is twice, q8h is every eight hours.
_NO_CODE_BEFORE = re.compile(r"(?<![a-z])[xq]\Z|[\dgl]x\Z|\b(?:day|week|month|year|age|mid|top|utc|gmt)-?\Z")
_CODE_AFTER = re.compile(
    r"""(?!mg|ml|mcg|[μu]g|iu|x\b|x\d|[ap]m\b)[a-zα-ω]{1,3}(?![a-z])
    | (?:,\d+)*'?-(?:[α-ω一-鿿]|[a-z]{9}|alpha|beta|hydr|oxo|keto|amino|meth|(?:ht|fu|asa|mp)\b)""",
    re.VERBOSE,
)
_DECIMAL_OR_GROUPED = re.compile(r",\d{3}|[.·]")
_AS_VALUE = re.compile(r"(?:\b(?:is|was|of|in|at) |[=:为是达有] ?)\Z")
_CLAUSE_END = re.compile(r" ?(?:[.,;。、]|\Z)| (?:and|above|below)\b")
_SHARE_AFTER = re.compile(r" (?:of|the)\b|数")
# Characters that make an ordinal or a score of the numeral before them.
_RANKS = ("型", "期", "级", "线", "代", "联", "价", "分", "成", "折")
_CHINESE_RANGE = re.compile(r"[二两三四五六七八九十]| ?[至到~或-] ?[\d二两三四五六七八九十]")
# Words that begin with a numeral and count nothing: duodenum, very, disposable, quartile.
_NOT_COUNTING = re.compile(
    r"十二指|十分(?!钟)|[一二三四五六八九十]+[碳烷酸]|一(?:次性|度|分为|成不|年四季)|四分位"
    r"|一[日天周](?=[\d一二两三四五六七八九十])"  # 一日三次 is three times per day.
)


def find_numbers(text: Text) -> list[Number]:
    """The numbers and dates of a text, in order and not overlapping."""
    numbers: list[Number] = []
    place = 0
    while numeral := next_numeral(text.folded, place):
        number = _in_context(numeral, text, numbers[-1] if numbers else None)
        place = number.unit_end if number else numeral.end
        if number:
            numbers.append(number)
    if not numbers:
        return numbers
    for left, right in reversed(list(pairwise(numbers))):
        _read_as_pair(left, right, text.folded)
    for start, end, dates in find_dates(text.folded, text.raw):
        inside = [number for number in numbers if number.start < end and number.end > start]
        ends_in_dose = any(n.unit and n.unit.is_dose and n.unit_end > end for n in inside)  # March 5 mg.
        if inside and not ends_in_dose:
            date = Number(start, end, end, None, dates=dates, components=tuple(inside))
            numbers = sorted([date, *(n for n in numbers if n not in inside)], key=lambda n: n.start)
    return numbers


def could_be_year(value: Decimal | None) -> bool:
    return value is not None and 1000 < value < 2200


def _in_context(numeral: Numeral, text: Text, previous: Number | None) -> Number | None:
    """Reads a numeral's unit, usage, sign and bound. Gives None where it is only part of a word."""
    start, end = numeral.start, numeral.end
    unit, unit_end = numeral.unit, end
    if not (unit and unit.per) and not (numeral.ordinal or numeral.style == "rank"):
        unit, unit_end = read_unit(text, end, unit)
    if unit and not text.raw.isascii():
        unit = with_leading_per(unit, text, start)
    if unit == YEARS and could_be_year(numeral.value):  # 1923年 is no duration.
        unit = None
    number = Number(
        start, end, unit_end, numeral.value, unit=unit, ordinal=numeral.ordinal, scale=numeral.scale
    )
    number.fraction = numeral.style == "fraction"
    usage = _USAGE_BY_STYLE[numeral.style](number, text, previous)
    if usage is None:
        return None
    number.usage = usage
    if usage is Usage.CODE:
        number.unit, number.unit_end = None, end
        return number

    number.components = tuple(
        Number(first, last, last, Decimal(text.folded[first:last])) for first, last in numeral.components
    )
    if number.components:
        number.components[-1].unit, number.components[-1].unit_end = unit, unit_end
    _read_currency(number, text)
    _read_minus(number, text.folded, previous)
    _read_bound(number, text.folded)
    return number


def _usage_of_digits(number: Number, text: Text, previous: Number | None) -> Usage:
    folded, start, end = text.folded, number.start, number.end
    if number.scale or _DECIMAL_OR_GROUPED.search(folded, start, end):
        return Usage.CLAIM
    if _ends_code(number, folded, previous):
        return Usage.CLAIM if folded.startswith("%", end) else Usage.CODE
    if number.unit or number.ordinal:
        return Usage.CLAIM
    if _CODE_AFTER.match(folded, end) or re.match("-[A-Z]{2}", text.raw[end : end + 3]):
        return Usage.CODE
    return Usage.IDIOM if _marks_list_item(number, folded) else Usage.CLAIM


def _ends_code(number: Number, folded: str, previous: Number | None) -> bool:
    """Whether digits belong to the letters before them, as in B12."""
    start = number.start
    # "drug500mg" lacks a space. A unit of one letter may as well be part of a code.
    if (
        number.unit
        and number.unit.is_dose
        and len(folded[number.end : number.unit_end].removeprefix(" ")) > 1
    ):
        return False
    letter = _CODE_BEFORE.search(folded, max(start - 2, 0), start)
    if not letter or _NO_CODE_BEFORE.search(folded, max(start - 6, 0), start):
        return False
    # In 10mg-25mg, the letter is the end of a unit.
    return not (previous and previous.unit and previous.unit_end > letter.start())


def _marks_list_item(number: Number, folded: str) -> bool:
    start, end = number.start, number.end
    marker = _MARKER_AFTER.match(folded, end)
    if not marker or end - start > 2:
        return False
    if re.fullmatch(r"\.[一-鿿]", marker[0]):
        return True
    if not _MARKER_BEFORE.search(folded, max(start - 3, 0), start):
        return False
    # After a colon, "5." ends a sentence, and only "(5)" or "5)" starts an item.
    return folded[end] == ")" or start == 0 or folded[start - 1] in "\n。"


def _usage_of_words(number: Number, text: Text, previous: Number | None) -> Usage:
    if number.ordinal:
        return Usage.IDIOM if number.value in (1, 2) else Usage.CLAIM
    if number.value != 1 or _stands_as_value(number, text.folded):
        return Usage.CLAIM
    return Usage.CLAIM if number.unit and number.unit != TIMES else Usage.IDIOM


def _usage_of_chinese(number: Number, text: Text, previous: Number | None) -> Usage | None:
    folded, start, end = text.folded, number.start, number.end
    if _NOT_COUNTING.match(folded, start):
        return None
    ranks = number.ordinal or folded[end : end + 2].lstrip().startswith(_RANKS)
    opens_range = _CHINESE_RANGE.match(folded, end)
    if number.value == 1 and end - start == 1:
        if folded[start - 1 : start] in set("这那每任同唯统单之进某另哪"):  # As in "this one", "the same".
            return None
        if number.unit and number.unit not in (COUNT, TIMES):
            return Usage.CLAIM
        return Usage.IDIOM if number.unit or ranks or opens_range else None
    signed = folded[:start].endswith(("负", "零下"))
    if number.unit or ranks or end - start > 1 or opens_range or signed or _stands_as_value(number, folded):
        return Usage.CLAIM
    return None  # It is part of a word, such as 二甲双胍 (metformin) or 四肢 (limbs).


def _usage_of_fraction(number: Number, text: Text, previous: Number | None) -> Usage | None:
    if text.folded[number.start : number.end] not in ("half", "half a", "half an", "半"):
        return Usage.CLAIM
    if previous and previous.ordinal and number.start - previous.unit_end < 2:  # The first half of.
        return None
    return Usage.CLAIM if number.unit or _SHARE_AFTER.match(text.folded, number.end) else None


_USAGE_BY_STYLE = {
    "digits": _usage_of_digits,
    "words": _usage_of_words,
    "chinese": _usage_of_chinese,
    "fraction": _usage_of_fraction,
    "rank": lambda *_: Usage.CLAIM,
}


def _stands_as_value(number: Number, folded: str) -> bool:
    """Whether a number word is a value by itself: a whole label, or as in "the score was one"."""
    if number.start == 0:
        return number.end == len(folded)
    introduced = _AS_VALUE.search(folded, max(number.start - 5, 0), number.start)
    return bool(introduced and _CLAUSE_END.match(folded, number.end))


def _read_currency(number: Number, text: Text) -> None:
    sign = text.folded[max(number.start - 2, 0) : number.start].strip()[-1:]
    if sign not in CURRENCY_SIGNS:
        return
    if number.value and text.folded[number.end : number.unit_end].strip() == "m":  # $75m.
        number.value, number.end = number.value.scaleb(6), number.unit_end
    number.unit = Unit(CURRENCY_SIGNS[sign], number.unit.per if number.unit else frozenset())


def _read_minus(number: Number, folded: str, previous: Number | None) -> None:
    start = number.start
    if not number.value or not (minus := _MINUS.search(folded, max(start - 9, 0), start)):
        return
    gap = folded[previous.unit_end : start] if previous else ""
    # 3天-5天 and 10--25 are ranges, and so is -10--5, of two negative numbers.
    if gap != "-" and not (gap == "--" and previous and (previous.value or 0) >= 0):
        number.start, number.value, number.components = minus.start(), -number.value, ()


def _read_bound(number: Number, folded: str) -> None:
    start = number.start
    leading = None
    if folded[max(start - 2, 0) : start].rstrip()[-1:] in _BOUND_ENDINGS:
        leading = _LEADING_BOUND.search(folded, max(start - 18, 0), start)
    if leading:
        number.bound = list(_BOUNDS)[(leading.lastindex or 1) - 1]
    elif trailing := _TRAILING_BOUND.match(folded, number.unit_end):
        number.bound = Bound(upper=bool(trailing[1]), kind="inclusive")


def _read_as_pair(left: Number, right: Number, folded: str) -> None:
    """Reads two neighbours as a ratio, a range or a list. The first then takes the unit of the second."""
    if Usage.CODE in (left.usage, right.usage) or right.start - left.unit_end > 9:
        return
    gap = folded[left.unit_end : right.start]
    if left.value and right.value and could_be_year(left.value) and gap.strip() in ("-", "/"):
        if not right.unit and left.value % 100 < right.value < 100:  # 2014-15.
            right.value += left.value - left.value % 100
    elif gap.strip() in ("/", ":"):
        left.ratio = right.ratio = (left.value, right.value)
    if left.unit or left.ordinal or right.ordinal or gap == " ":
        return
    between = gap == " and " and folded[: left.start].endswith("between ")
    if between or _RANGE.fullmatch(gap):
        left.unit, left.unit_is_guessed = right.unit, right.unit_is_guessed
        if right.usage is Usage.CLAIM:
            left.usage = Usage.CLAIM
        if right.scale and not left.scale and left.value and right.value:
            scaled = left.value.scaleb(right.scale)
            if scaled < right.value:  # So in 5-10 million, and not in 500 to 2 million.
                left.value, left.scale = scaled, right.scale
    elif _LIST.fullmatch(gap):
        left.unit, left.unit_is_guessed = right.unit, True
