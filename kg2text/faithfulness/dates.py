"""Dates in English and Chinese, whole or partial."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from kg2text.faithfulness.numerals import CHINESE, ORDINALS, chinese_value


class Date(NamedTuple):
    """A date, with None for each field that is not written. A year of two digits stays under 100."""

    year: int | None
    month: int | None
    day: int | None

    def supports(self, stated: "Date") -> bool:
        """Whether this date has every field of the stated one."""
        year = self.year
        if year and stated.year is not None and stated.year < 100:
            year %= 100
        fields = zip((year, self.month, self.day), stated, strict=True)
        return all(stated_field in (None, field) for field, stated_field in fields)


_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_UNSIGNED = r"(?<!\ -)"
_DAY = rf"(?:{_UNSIGNED}\d\d?(?!\d)(?:\ ?(?:st|nd|rd|th)\b)?|(?:(?:twenty|thirty)[ -])?(?:{ORDINALS})\b)"
_YEAR = rf"(?:[ ,./-]{{0,4}}(?:(?:of|in)\ )?{_UNSIGNED}[12]\d{{3}}(?!\d|[.,]\d))"
_JOINT = r"\ ?[-/.]\ ?"
# Most texts have no date, and this shows it much faster than the whole pattern does.
_HINT = re.compile(rf"(?<![a-z]){_MONTH}|\d ?[-/.] ?\d\d? ?[-/.] ?\d|\d{{4}}-[01]\d|月")
_DATE = re.compile(
    rf"""(?<![a-z\d])(?<!\d[-/.])(?:
      (?P<numeric> [12]\d{{3}}{_JOINT}\d\d?{_JOINT}\d\d? | \d\d?{_JOINT}\d\d?{_JOINT}[12]\d{{3}}
                 | \d\d?(?P<joint>[-/.])\d\d?(?P=joint)\d\d | [12]\d{{3}}-(?:0[1-9]|1[0-2]) ) (?![-/.]?\d)
    | {_DAY} (?:\ day)? (?:\ of)? [ ,/-]{{0,3}} (?P<month>{_MONTH}) (?P<year>{_YEAR})?
    | [12]\d{{3}} ,?\ (?:on\ )? {_MONTH} \ (?:the\ )? {_DAY}
    | {_MONTH} (?: [ .,/-]{{0,3}} (?:the\ )? {_DAY} (?!\.\d) {_YEAR}? | {_YEAR} )
    )
    | (?:(?P<zh_year>\d{{4}}|[{CHINESE}]{{4}})\ ?年\ ?)?
      (?P<zh_month>\d\d?|[{CHINESE}]{{1,2}})\ ?月
      (?:\ ?(?P<zh_day>\d\d?|[{CHINESE}]{{1,3}})\ ?[日号])?""",
    re.VERBOSE,
)
_FILLERS = re.compile(r"\b(?:the|day|of|in|on)\b|(?<=\d) ?(?:st|nd|rd|th)\b|[,./-]")
# dateutil fills unwritten fields from a default, so parsing with two shows which fields were written.
# Both are in leap years and in months of 31 days, so that any real day and month fit.
_DEFAULTS = (datetime(4, 1, 1), datetime(8, 3, 2))


def find_dates(folded: str, raw: str) -> Iterator[tuple[int, int, frozenset[Date]]]:
    """Each date's start, end and possible meanings: 03/10/1983 has two, and February 30 none."""
    if not _HINT.search(folded):
        return
    for match in _DATE.finditer(folded):
        if match["zh_month"]:
            if match["zh_year"] or match["zh_day"]:  # 3月 alone is as often three months.
                year, month, day = map(_integer, match.group("zh_year", "zh_month", "zh_day"))
                yield *match.span(), frozenset([Date(year, month, day)])
        elif not _only_looks_like_one(raw[match.start() : match.end()]):
            yield *match.span(), _meanings(match[0], bool(match["numeric"]))


def _only_looks_like_one(written: str) -> bool:
    """Whether it is a season, such as 2011-12, or has the verb of "type 2 may cause"."""
    if season := re.fullmatch(r"\d\d(\d\d)\D(\d\d)", written):
        return int(season[1]) + 1 == int(season[2])
    return re.fullmatch(r"(?:\d+|[a-z]+) may|may \d+", written) is not None


def _integer(written: str | None) -> int | None:
    if written is None:
        return None
    return int(written) if written.isdecimal() else int(chinese_value(written) or 0)


@lru_cache(1 << 12)
def _meanings(written: str, numeric: bool) -> frozenset[Date]:
    from dateutil import parser

    words = re.findall(r"\d+|[a-z]+", _FILLERS.sub(" ", alpha2digit(written, "en", threshold=0)))
    numbers = [word for word in words if word.isdecimal()]
    has_year = any(len(number) == 4 for number in numbers)
    meanings = set()
    order_is_open = numeric and len(words[0]) < 4
    for day_first in (False, True) if order_is_open else (False,):
        try:
            one, other = (parser.parse("/".join(words), default=d, dayfirst=day_first) for d in _DEFAULTS)
        except (ValueError, OverflowError):
            continue
        # A field that follows the default was not written.
        fields = zip(one.timetuple()[:3], other.timetuple()[:3], strict=True)
        date = Date(*(field if field == again else None for field, again in fields))
        if date.year and not has_year:
            date = date._replace(year=date.year % 100)
        # dateutil makes a day of a month over 12, which is no meaning of 1923-18-11.
        if not (numeric and len(words[0]) == 4 and date.month != int(words[1])):
            meanings.add(date)
    return frozenset(meanings)
