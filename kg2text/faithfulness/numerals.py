"""The ways to write a number: in digits, in English words and in Chinese characters."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from text_to_num import alpha2digit

from kg2text.faithfulness.units import MEASURES, PERCENT, TIMES, Unit
from kg2text.text.folding import SUPERSCRIPTS, CharacterRange
from kg2text.text.variants import ROMAN_ORDER

_CARDINALS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion"
)
ORDINALS = (
    "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
    "|(?:thir|four|fif|six|seven|eigh|nine)teenth|(?:twen|thir|for|fif|six|seven|eigh|nine)tieth|hundredth"
)
_WORD = rf"(?:{_CARDINALS}|{ORDINALS})(?:\b|(?=fold))"
CHINESE = "零〇一二两三四五六七八九十百千万亿廿"
_CHINESE_DIGITS = "零〇一二三四五六七八九"
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALES |= {"千": 3, "万": 4, "百万": 6, "千万": 7, "亿": 8}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_TIMES_A_DAY = {"qd": 1, "bid": 2, "tid": 3, "qid": 4}

# How a numeral can begin. Searching for this is much faster than searching with the whole pattern.
_HINT = re.compile(
    rf"""[\d{CHINESE}半ⅰ-ⅻ¼-¾⅓⅔] | \.\d | (?<![a-zß-ԯ]) (?: zer | on[ec] | t[wy.] | th[rio] | ten | tid
    | fo[ur][rt] | fi[vfr] | six | se[vc] | eig | ele | nin | hal | hun | mil | a\ [dhtmbqfs] | q | b\.?i
    | i[iv 型期级度] | stage | phase | grade | class | factor )""",
    re.VERBOSE,
)
# One named group for each way of writing. Tokenised texts have spaces around a point or a comma.
_NUMERAL = re.compile(
    rf"""(?P<identifier> \d+ (?:\ ?-\ ?\d+){{2,}} (?![.]?\d) | \d+ (?:\.\d+){{2,}} )
    | (?P<slashed> [123]/[234] (?![\d/]|\.\d) )
    | (?P<digits> (?: [1-9]\d{{0,2}} (?:(?:,|\ ,\ |\ )\d{{3}})+ (?!\d) | \d+ )
                  (?: (?:[.·]|\ \.\ )\d+ | ,\d+(?![\d,]) )?
                | (?<![a-z\d.)%])\.\d+ )
      (?: (?: e | e\ (?=[+-]) | \ ?[x×*]\ ?10(?:\^|(?=[({SUPERSCRIPTS}]))
            | (?<=10)(?<![\d.]10)(?P<raised>\^|(?=[{SUPERSCRIPTS}])) )
          (?P<power> (?:[+-]\ ?)?\d\d?(?![\da-z]) | \(-?\d\d?\) | ⁻?[{SUPERSCRIPTS[:10]}]{{1,2}} ) )?
      (?: (?P<ordinal>\ ?(?:st|nd|rd|th)\b)
        | \ ?(?P<scale>{"|".join(reversed(_SCALES))})(?![a-z克米卡帕]) )?
    | (?P<sign> [¼-¾⅓⅔] )
    | (?P<percent> 百分之 (?:[{CHINESE}点]+|\d+(?:\.\d+)?) )
    | (?P<below> [{CHINESE}]+ ) 分之 (?P<above> [{CHINESE}]+ )
    | (?P<half> 一半 | 半 | (?<![a-z])half\b(?:\ an?\b)? )
    | (?P<chinese> [{CHINESE}]+ (?:点[{_CHINESE_DIGITS}]+|(?<=十)几)? )
    | (?P<roman> [ⅰ-ⅻ] | (?<![a-z])(?:i{{1,3}}|iv)(?=\ ?[型期级度]) )
    | (?<![a-z]) (?:
        (?:type|phase|stage|grade|class|factor)[ -]
        (?P<rank> i{{1,3}}|iv|vi{{0,3}}|ix|xi{{0,2}} ) \b(?!\.[a-z])
      | (?P<count> a(?=\ \w+\ of\b)|one|two|three|four|nine )
        [ -](?P<share> {"|".join(_DENOMINATORS)} )s?\b
      | (?P<dozen> a\ dozen\b )
      | (?P<times> {"|".join(_TIMES)} )\b
      | (?P<daily> q\.?d|[tq]\.?i\.?d|b\.i\.d|(?<=[gl]\ )bid )\b
      | (?P<words> (?:a\ (?=hundred|thousand|[mb]illion))?
                   {_WORD} (?:(?:[ -]|\ -\ |\ and\ |\ point\ ){_WORD}){{0,20}} )
    )""",
    re.VERBOSE,
)
_AND_A_HALF = re.compile(r" and a half\b|个半|½")
_ONE_NUMBER = re.compile(r"(\d+(?:\.\d+)?)(st|nd|rd|th)?")
_DIGITS = re.compile(r"\d+")
_DECIMAL = re.compile(r"\d+(?:\.\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,?\d{3})+(?:\.\d+)?")


@dataclass(slots=True)
class Numeral:
    """A number as it is written, whatever stands around it.

    Attributes:
        style: How it is written. A "rank" is a Roman numeral, as in "type II".
        value: None if it looks like a number and cannot be read.
        scale: The power of ten in "5 million", which the other end of a range shares.
        components: If it could also be several numbers, as "1 , 500" could, their characters.
    """

    start: int
    end: int
    style: Literal["digits", "words", "chinese", "fraction", "rank"]
    value: Decimal | None
    ordinal: bool = False
    unit: Unit | None = None
    scale: int = 0
    components: tuple[CharacterRange, ...] = ()


def next_numeral(folded: str, place: int) -> Numeral | None:
    """The first numeral from `place` on."""
    while hint := _HINT.search(folded, place):
        place = hint.start() + 1
        match = _NUMERAL.match(folded, hint.start())
        numeral = _read(match) if match else None
        if numeral:
            if numeral.value and (half := _AND_A_HALF.match(folded, numeral.end)):
                numeral.value, numeral.end = numeral.value + Decimal("0.5"), half.end()
            return numeral
    return None


def _read(match: re.Match[str]) -> Numeral | None:
    start, end = match.span()
    if written := match["digits"]:
        return _in_digits(match, written)
    if written := match["words"]:
        length, value, ordinal = _in_words(written)
        return Numeral(start, start + length, "words", value, ordinal)
    if written := match["chinese"]:
        return _in_chinese(match, written)
    if written := match["identifier"]:
        return Numeral(
            start, end, "digits", Decimal("".join(_DIGITS.findall(written))), components=_components(match)
        )
    if written := match["roman"] or match["rank"]:
        rank = ROMAN_ORDER.index(unicodedata.normalize("NFKC", written)) + 1
        return Numeral(end - len(written), end, "rank", Decimal(rank))
    if written := match["percent"]:
        percent = written.removeprefix("百分之")
        value = (
            Decimal(percent)
            if percent[0].isdecimal()
            else chinese_value("一百" if percent == "百" else percent)
        )
        return Numeral(end - len(percent), end, "chinese", value, unit=PERCENT)
    if written := match["times"]:
        return Numeral(start, end, "words", Decimal(_TIMES[written]), unit=TIMES)
    if written := match["daily"]:
        unit = TIMES._replace(per=frozenset([MEASURES["day"]]))
        return Numeral(start, end, "words", Decimal(_TIMES_A_DAY[written.replace(".", "")]), unit=unit)
    if match["dozen"]:
        return Numeral(start, end, "words", Decimal(12))
    return Numeral(start, end, "fraction", _fraction(match), components=_components(match))


def _in_digits(match: re.Match[str], written: str) -> Numeral:
    plain = written.replace(" ", "").replace("·", ".")
    decimal_comma = "," in plain and not _GROUPED.fullmatch(plain)
    if decimal_comma:
        plain = ".".join(plain.rsplit(",", 1))
    value = Decimal(plain.replace(",", ""))
    scale = _SCALES.get(match["scale"], 0)
    if match["power"]:
        power = unicodedata.normalize("NFKC", match["power"]).replace("−", "-")
        scale += int(re.sub("[ ()]", "", power))
        if match["raised"] is not None:  # In 10^3, the 10 is the base.
            value = Decimal(1)
    components = _components(match) if (" " in written or decimal_comma) and not scale else ()
    value = value.scaleb(scale) if scale else value
    return Numeral(*match.span(), "digits", value, bool(match["ordinal"]), scale=scale, components=components)


def _components(match: re.Match[str]) -> tuple[CharacterRange, ...]:
    # Where a tokenizer has put spaces, a point without any is a decimal point.
    pattern = _DECIMAL if " " in match[0] else _DIGITS
    return tuple(run.span() for run in pattern.finditer(match.string, *match.span()))


@lru_cache(1 << 12)
def _in_words(run: str) -> tuple[int, Decimal | None, bool]:
    """The length, value and ordinality of the longest number that begins a run of number words."""
    ends = [word.end() for word in re.finditer("[a-z]+", run)]
    for end in reversed(ends):
        words = " ".join(re.findall("[a-z]+", re.sub("^a ", "one ", run[:end])))
        if number := _ONE_NUMBER.fullmatch(alpha2digit(words, "en", threshold=0)):
            return end, Decimal(number[1]), bool(number[2])
    return ends[0], None, False


def _in_chinese(match: re.Match[str], written: str) -> Numeral | None:
    start, end = match.span()
    if written[0] in "百千万亿":  # These begin words, not numbers: 百日咳 (pertussis), 万一 (in case).
        return None
    if len(written) > 1 and written[-1] == "千" and match.string.startswith(("克", "米", "卡", "帕"), end):
        written, end = written[:-1], end - 1  # This 千 is the "kilo" of a unit.
    if len(written) == 2 and not set(written) & set("十百千万亿廿"):
        first, second = map(chinese_value, written)
        # 三四天 is three or four days, and 三七 is a herb.
        return Numeral(start, start + 1, "chinese", first) if first and second == first + 1 else None
    is_ordinal = match.string[start - 1 : start] == "第"
    return Numeral(start, end, "chinese", chinese_value(written), is_ordinal)


@lru_cache(1 << 12)
def chinese_value(written: str) -> Decimal | None:
    """The value of a number in Chinese characters, or None if it has none."""
    import cn2an  # The import takes a third of a second, which English texts need not pay.

    try:
        return Decimal(str(cn2an.cn2an(written, "normal")))
    except (ValueError, KeyError, IndexError):
        return None


def _fraction(match: re.Match[str]) -> Decimal | None:
    above: Decimal | None
    below: Decimal | None
    if match["half"]:
        above, below = Decimal(1), Decimal(2)
    elif match["share"]:
        above = Decimal(1) if match["count"] == "a" else _in_words(match["count"])[1]
        below = Decimal(_DENOMINATORS[match["share"]])
    elif match["below"]:
        # 千分之五 leaves out the one of 一千.
        above = chinese_value(match["above"])
        below = chinese_value(match["below"]) or chinese_value(f"一{match['below']}")
    else:
        above, below = map(Decimal, _DIGITS.findall(unicodedata.normalize("NFKC", match[0])))
    return above / below if above is not None and below else None
