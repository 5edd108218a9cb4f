"""Units of measure: what follows a number, and when two amounts are the same."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from kg2text.text.folding import Text

# A line is a dimension, a size within it, and folded spellings. In those, ? allows a plural s, and _ a space.
# Only sizes that convert exactly share a dimension, so feet have their own.
_TABLE = """
mass 1e3 kg? kilo? kilogram? kilogramme? 千克 公斤
mass 1 g gm? gram? gramme? 克
mass 1e-3 mg? milligram? milligramme? 毫克
mass 1e-6 μg ug mcg? microg micro_g mug microgram? microgramme? 微克
mass 1e-9 ng nanogram? 纳克
mass 1e-12 pg picogram?
mass 1e6 tonne? ton? 吨
ounce 16 lb? 磅
ounce 1 oz ounce?
pound 1 pound?
volume 1 l liter? litre? 升
volume 1e-1 dl deciliter? decilitre? 分升
volume 1e-3 ml? cc cm3 milliliter? millilitre? cubic_centimeter? cubic_centimetre? 毫升
volume 1e-6 μl ul microl mm3 microliter? microlitre? 微升
amount 1 mol mole? 摩尔
amount 1e-3 mmol millimole? 毫摩尔
amount 1e-6 μmol umol micromol mumol micromole? 微摩尔
amount 1e-9 nmol nanomole?
amount 1e-12 pmol picomole?
molar 1 molar
molar 1e-3 millimolar
molar 1e-6 micromolar
molar 1e-9 nanomolar
molar 1e-12 picomolar
equivalent 1 meq milliequivalent?
activity 1 u iu unit? international_unit? 单位 国际单位
activity 1e-3 mu miu
radiation 1 gy 戈瑞
radiation 1e-2 cgy
radiation 1e-3 mgy
percent 1 % percent per_cent pct
percent 1e-1 ‰
percent 1e-4 ppm
point 1 percentage_point? 个百分点
pressure 1 mmhg mm_hg 毫米汞柱
water 1 cmh2o cm_h2o
pascal 1 kpa 千帕
energy 1 kcal kilocalorie? calorie? 千卡
joule 1 kj kilojoule?
hertz 1 hz 赫兹
celsius 1 °c °_c celsius degree?_c degree?_celsius 摄氏度
fahrenheit 1 °f °_f fahrenheit degree?_f degree?_fahrenheit 华氏度
kelvin 1 k kelvin?
degree 1 ° degree? 度
time 1e-3 ms msec millisecond? 毫秒
time 1 s sec? second? 秒 秒钟
time 60 min? minute? 分钟
time 3600 h hr? hour? 小时 个小时
time 86400 d day? 天 日
time 604800 wk? week? 周 星期 个星期
month 1 mo month? 月 个月
month 12 y yr? year? 年 岁 周岁
length 1e3 km? kilometer? kilometre? 千米 公里
length 1 m meter? metre? 米
length 1e-2 cm? centimeter? centimetre? 厘米
length 1e-3 mm millimeter? millimetre? 毫米
length 1e-6 μm um micron? micrometer? micrometre? 微米
length 1e-9 nm nanometer? nanometre? 纳米
foot 63360 mile? 英里
foot 36 yard?
foot 12 ft foot feet 英尺
foot 1 inch inches 英寸
area 1e6 km2 sqkm sq_km? square_km? sq_kilometer? sq_kilometre? square_kilometer? square_kilometre? 平方公里
area 1e6 km_squared kilometer?_squared kilometre?_squared 平方千米
area 1e4 hectare? 公顷
area 1 m2 sqm sq_m square_m sq_meter? sq_metre? square_meter? square_metre? 平方米
area 1 meter?_squared metre?_squared
area 1e-4 cm2 square_centimeter? square_centimetre? 平方厘米
area 1e-6 mm2
acre 27878400 sq_mi square_mile?
acre 43560 acre?
acre 1 sq_ft square_foot square_feet
dollar 1 dollar? usd us_dollar? 美元
euro 1 euro? 欧元
sterling 1 gbp pound?_sterling 英镑
yuan 1 yuan 元
yen 1 yen 日元
tablet 1 tablet? tab? pill? 片
capsule 1 capsule? 粒
drop 1 drop? 滴
puff 1 puff? spray? 喷
vial 1 vial? ampoule? 支 瓶
sachet 1 sachet? 袋 包
teaspoon 1 teaspoon? tsp 茶匙
tablespoon 1 tablespoon? tbsp 汤匙
dose 1 dose? injection? 剂 针
times 1 times fold beat? breath? 次 倍
count 1 patient? subject? participant? case? people person? inhabitant? resident? child children
count 1 man men woman women 个 例 名 人 位 种 项 类 组 条 只 份 家
"""
_ADVERBS = {"hourly": "h", "daily": "d", "nightly": "d", "weekly": "wk", "monthly": "mo"}
_ADVERBS |= {"yearly": "y", "annually": "y"}

# A text may name these for a number that the input gives bare. None can be a dose or a duration.
_HARMLESS = {"count", "times", "length", "foot", "area", "acre", "ounce", "pound", "M"}
_HARMLESS |= {"dollar", "euro", "sterling", "yuan", "yen", "¥"}
# "Maximum dose" and "academic degree" name no unit.
_NOT_IN_RELATIONS = {"count", "dose", "times", "degree"}
_DOSES = {"mass", "volume", "amount", "equivalent", "activity", "percent", "pressure", "molar"}


class Measure(NamedTuple):
    """A simple unit, such as mg, as its dimension and its size within that dimension."""

    dimension: str
    size: Decimal

    @property
    def is_time(self) -> bool:
        return self.dimension in ("time", "month")


class Unit(NamedTuple):
    """A measure divided by any number of others: mg/kg/day is the measure mg, `per` kg and day."""

    measure: Measure
    per: frozenset[Measure] = frozenset()

    @property
    def periods(self) -> frozenset[Measure]:
        return frozenset(measure for measure in self.per if measure.is_time)

    @property
    def is_dose(self) -> bool:
        return self.measure.dimension in _DOSES

    @property
    def is_harmless(self) -> bool:
        """Whether a text may add this unit to a number that the input gives without one."""
        return (self.measure.dimension in _HARMLESS or self == KILOGRAMS) and not self.periods

    def meanings(self) -> list["Unit"]:
        """What the unit can stand for. "Pounds" are a weight or money, and mM is mmol/L."""
        measures = _AMBIGUOUS.get(self.measure, (self.measure,))
        return [Unit(measure, self.per)._without_molar() for measure in measures]

    def in_base_units(self, value: Decimal) -> tuple[Fraction, list[str]]:
        """A value with every size multiplied out, and the dimensions that divide it. Periods are left out."""
        divisors = self.per - self.periods
        amount = Fraction(value) * Fraction(self.measure.size) / prod(Fraction(m.size) for m in divisors)
        return amount, sorted(measure.dimension for measure in divisors)

    def _without_molar(self) -> "Unit":
        if self.measure.dimension != "molar":
            return self
        return Unit(Measure("amount", self.measure.size), self.per | {MEASURES["l"]})


def _measures() -> dict[str, Measure]:
    measures = {}
    for dimension, size, *spellings in map(str.split, _TABLE.strip().splitlines()):
        for spelling in spellings:
            for ending, gap in product(("", "s"), (" ", "")):
                measures[spelling.replace("?", ending).replace("_", gap)] = Measure(dimension, Decimal(size))
    return measures


MEASURES = _measures()
COUNT, TIMES, PERCENT, YEARS, KILOGRAMS = (Unit(MEASURES[name]) for name in ("个", "次", "%", "y", "kg"))

# A spelling with several meanings has a dimension of its own, so that it equals neither until it is compared.
_YUAN_OR_YEN, _METRE_OR_MOLAR = Measure("¥", Decimal(1)), Measure("M", Decimal(1))
_AMBIGUOUS = {
    MEASURES["pound"]: (MEASURES["lb"], MEASURES["gbp"]),
    _YUAN_OR_YEN: (MEASURES["yuan"], MEASURES["yen"]),
    _METRE_OR_MOLAR: (MEASURES["metre"], MEASURES["molar"]),
}
CURRENCY_SIGNS = {"$": MEASURES["usd"], "€": MEASURES["euro"], "£": MEASURES["gbp"], "¥": _YUAN_OR_YEN}
# These are read before folding, since only the capital tells 5 mM from 5 mm.
_CASED_MEASURES = {
    "M": _METRE_OR_MOLAR,
    "mM": MEASURES["millimolar"],
    **dict.fromkeys(("μM", "uM", "microM"), MEASURES["micromolar"]),
    "nM": MEASURES["nanomolar"],
    "pM": MEASURES["picomolar"],
}

_CHINESE = "|".join(sorted((name for name in MEASURES if name[0] >= "一"), key=len, reverse=True))
# Up to two words, which are then looked up. U+3380 to U+33DF are signs such as ㎎.
_NAME = re.compile(
    rf"{_CHINESE}|[%‰℃℉\u3380-\u33df]|([a-zμ°]+(?:h2o|\^?[23²³](?!\d))?)(?:(?:\.? | \. |\.)([a-z]+))?"
)
# What may stand between a number and its unit: 50-mg, 25 (metres), 十多天.
_LEAD = re.compile(r" ?(?:- ?|\( ?|[多余])?")
# The ways to say "per": mg/kg, mg·kg, mg per kg, mg a day, mg daily, mg kg(-1).
_PER = re.compile(
    r"""(?:(?:\ of)?\ body\ ?weight|体重)?
    (?: \ ?/\ ?\(? | [·.](?=kg|d\b|h\b|min) | 每 | (?<=[a-z])per
      | (?:\ of(?:\ [a-z]+){1,2}?)?[ -]per[ -]
      | (?P<period>\ (?:an?|each|every)\ ) | [ -](?P<adverb>[a-z]+ly)\b
      | (?:[ .·]|\ x\ )(?=[a-z]+\(?-1(?!\d)) )""",
    re.VERBOSE,
)
_RUN_ON = re.compile(r"([a-z]{4,}?)per[a-z]")  # DBpedia's gramPerCubicCentimetre.
_POWER_OF_MINUS_ONE = re.compile(r"\(?-1\)?(?!\d)")
_CHINESE_MINUTE = re.compile("分(?!升)钟?")  # Only after a "per" is 分 alone a minute.
_CHINESE_PER = re.compile(
    r"(?:每(公斤|千克|平方米|小时|[日天周月年])|一([日天周]))(?:体重)?[口服用给予药分]{0,3} ?\Z"
)
_PERIOD = re.compile(
    rf"\b({'|'.join(_ADVERBS)})\b|(?:\b(?:per|a|each|every) |/|每)([a-z]+|小时|[日天周月年])"
)


def read_unit(text: Text, place: int, implied: Unit | None = None) -> tuple[Unit | None, int]:
    """The unit of a number that ends at `place`, if it has one, and where that unit ends.

    Args:
        implied: The unit that the number holds in itself, as "twice" holds "times".
    """
    measure, end = (implied.measure, place) if implied else _read_measure(text, _after(_LEAD, text, place))
    if measure is None:
        end = place
    per = set()
    while joint := _PER.match(text.folded, end):
        divisor, stop = _read_divisor(text, joint)
        if divisor is None or (joint["period"] and not divisor.is_time):
            break
        if divisor.dimension not in ("dose", "times"):  # 5 mg per dose is 5 mg.
            per.add(divisor)
        end = _after(_POWER_OF_MINUS_ONE, text, stop)
    if measure is None and not per:
        return None, place
    if text.folded.startswith(")", end) and "(" in text.folded[place:end]:
        end += 1
    return Unit(measure or COUNT.measure, frozenset(per)), end


def _read_divisor(text: Text, joint: re.Match[str]) -> tuple[Measure | None, int]:
    """The measure after a "per", and where it ends."""
    place = joint.end()
    if joint["adverb"]:
        return MEASURES.get(_ADVERBS.get(joint["adverb"], "")), place
    if minute := _CHINESE_MINUTE.match(text.folded, place):
        return MEASURES["min"], minute.end()
    measure, end = _read_measure(text, place)
    return MEASURES["metre"] if measure == _METRE_OR_MOLAR else measure, end


def with_leading_per(unit: Unit, text: Text, start: int) -> Unit:
    """Adds each "per" that Chinese puts before the number at `start`: 每日每公斤5毫克 is 5 mg/kg/day."""
    while lead := _CHINESE_PER.search(text.folded, max(start - 10, 0), start):
        unit, start = unit._replace(per=unit.per | {MEASURES[lead[1] or lead[2]]}), lead.start()
    return unit


def named_unit(relation: Text) -> Unit | None:
    """The unit in a relation such as "length feet" or "dose (mg/kg)"."""
    for start in relation.starts + [match.start() for match in re.finditer("%", relation.folded)]:
        unit, end = read_unit(relation, start)
        bracketed = relation.folded[:start].endswith(("(", "(in "))
        last_word = start and end == len(relation.raw) and end - start > 1
        if unit and (bracketed or last_word) and unit.measure.dimension not in _NOT_IN_RELATIONS:
            return unit
    return None


def named_periods(folded: str) -> set[Measure]:
    """The periods of "daily", "per week" and the like."""
    names = (_ADVERBS.get(adverb, noun) for adverb, noun in _PERIOD.findall(folded))
    return {MEASURES[name] for name in names if name in MEASURES and MEASURES[name].is_time}


def _after(pattern: re.Pattern[str], text: Text, place: int) -> int:
    match = pattern.match(text.folded, place)
    return match.end() if match else place


def _read_measure(text: Text, place: int) -> tuple[Measure | None, int]:
    """The measure that begins at `place`, and where it ends. Two words come before one: "square metres"."""
    if not (name := _NAME.match(text.folded, place)):
        return None, place
    if name[2] and (measure := MEASURES.get(f"{name[1]} {name[2]}")):
        return measure, name.end()
    end = name.end(1) if name[1] else name.end()
    if name[1] and (run_on := _RUN_ON.match(name[1])) and run_on[1] in MEASURES:
        end = place + len(run_on[1])
    if measure := _CASED_MEASURES.get(unicodedata.normalize("NFKC", text.raw[place:end])):
        return measure, end
    if text.raw[place:end] == "D":  # 3D is no three days.
        return None, place
    spelling = unicodedata.normalize("NFKC", text.folded[place:end]).lower().replace("^", "")
    return MEASURES.get(spelling), end
