"""Units of measure: what follows a number, and when two amounts are the same."""

import re
import unicodedata
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from kg2text.text.folding import Text

# A line is a dimension, a size within it, and folded spellings. A final ? also allows a plural s.
# Only sizes that convert exactly share a dimension, so feet have their own.
_TABLE = """
mass 1e3 kg? kilo? kilogram? kilogramme? 千克 公斤
mass 1 g gm? gram? gramme? 克
mass 1e-3 mg? milligram? milligramme? 毫克
mass 1e-6 μg ug mcg? microg micro_g mug microgram? microgramme? 微克
mass 1e-9 ng nanogram? 纳克
mass 1e-12 pg picogram?
mass 1e6 tonne? ton? 吨
pound 16 lb? pound? 磅
pound 1 oz ounce?
volume 1 l liter? litre? 升
volume 1e-1 dl deciliter? decilitre? 分升
volume 1e-3 ml? cc cm3 milliliter? millilitre? cubic_centimeter? cubic_centimetre? 毫升
volume 1e-6 μl ul microl mm3 microliter? microlitre? 微升
amount 1 mol mole? 摩尔
amount 1e-3 mmol millimole? 毫摩尔
amount 1e-6 μmol umol micromol mumol micromole? 微摩尔
amount 1e-9 nmol nanomole?
amount 1e-12 pmol picomole?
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
yuan 1 yuan 元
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
# Only the capital tells 5 mM from 5 mm.
_MOLAR = {"mM": "1e-3", "μM": "1e-6", "uM": "1e-6", "microM": "1e-6", "nM": "1e-9", "pM": "1e-12"}
_ADVERBS = {"hourly": "h", "daily": "d", "nightly": "d", "weekly": "wk", "monthly": "mo"}
_ADVERBS |= {"yearly": "y", "annually": "y"}

# A text may name these for a number that the input gives bare. None can be a dose or a duration.
_HARMLESS = {"count", "times", "length", "foot", "area", "acre", "dollar", "euro", "yuan", "pound"}
# "Maximum dose" and "academic degree" name no unit.
_NOT_IN_RELATIONS = {"count", "dose", "times", "degree"}
_DOSES = {"mass", "volume", "amount", "equivalent", "activity", "percent", "pressure", "molar"}


class Measure(NamedTuple):
    dimension: str
    size: Decimal

    @property
    def is_time(self) -> bool:
        return self.dimension in ("time", "month")


class Unit(NamedTuple):
    """mg/kg/day is the measure mg, `per` kg and day."""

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
        return (self.measure.dimension in _HARMLESS or self == KILOGRAMS) and not self.periods


def _measures() -> dict[str, Measure]:
    measures = {}
    for dimension, size, *spellings in map(str.split, _TABLE.strip().splitlines()):
        for spelling in spellings:
            for ending, gap in product(("", "s"), (" ", "")):
                measures[spelling.replace("?", ending).replace("_", gap)] = Measure(dimension, Decimal(size))
    return measures


MEASURES = _measures()
COUNT, TIMES, PERCENT, YEARS, KILOGRAMS = (Unit(MEASURES[name]) for name in ("个", "次", "%", "y", "kg"))
CURRENCY_SIGNS = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yuan"}

_CHINESE = "|".join(sorted((name for name in MEASURES if name[0] >= "一"), key=len, reverse=True))
# Up to two words, which are then looked up. U+3380 to U+33DF are signs such as ㎎.
_NAME = re.compile(
    rf"{_CHINESE}|[%‰℃℉\u3380-\u33df]|([a-zμ°]+(?:h2o|\^?[23²³](?!\d))?)(?:(?:\.? | \. |\.)([a-z]+))?"
)
_LEAD = re.compile(r" ?(?:- ?|\( ?|[多余])?")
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
_CHINESE_PER = re.compile(
    r"(?:每(公斤|千克|平方米|小时|[日天周月年])|一([日天周]))(?:体重)?[口服用给予药分]{0,3} ?\Z"
)
_PERIOD = re.compile(
    rf"\b({'|'.join(_ADVERBS)})\b|(?:\b(?:per|a|each|every) |/|每)([a-z]+|小时|[日天周月年])"
)


def read_unit(text: Text, place: int, implied: Unit | None = None) -> tuple[Unit | None, int]:
    """The unit after a number that ends at `place`, and where it ends. "Twice" has an `implied` one."""
    measure, end = (implied.measure, place) if implied else _read_measure(text, _after(_LEAD, text, place))
    if measure is None:
        end = place
    per = set()
    while joint := _PER.match(text.folded, end):
        if joint["adverb"]:
            below, stop = MEASURES.get(_ADVERBS.get(joint["adverb"], "")), joint.end()
        elif text.folded.startswith("分", joint.end()) and not text.folded.startswith("分升", joint.end()):
            below, stop = MEASURES["min"], joint.end() + 1 + text.folded.startswith("分钟", joint.end())
        else:
            below, stop = _read_measure(text, joint.end())
        if below is None or (joint["period"] and not below.is_time):
            break
        if below.dimension not in ("dose", "times"):  # 5 mg per dose is 5 mg.
            per.add(below)
        end = _after(_POWER_OF_MINUS_ONE, text, stop)
    if measure is None and not per:
        return None, place
    if text.folded.startswith(")", end) and "(" in text.folded[place:end]:
        end += 1
    return Unit(measure or COUNT.measure, frozenset(per)), end


def with_leading_per(unit: Unit, text: Text, start: int) -> Unit:
    """Chinese puts "per" first: 每日两次, 每日每公斤5毫克."""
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
    if not (name := _NAME.match(text.folded, place)):
        return None, place
    if name[2] and (measure := MEASURES.get(f"{name[1]} {name[2]}")):
        return measure, name.end()
    end = name.end(1) if name[1] else name.end()
    if name[1] and (run_on := _RUN_ON.match(name[1])) and run_on[1] in MEASURES:
        end = place + len(run_on[1])
    if size := _MOLAR.get(unicodedata.normalize("NFKC", text.raw[place:end])):
        return Measure("molar", Decimal(size)), end
    if text.raw[place:end] == "D":  # 3D is no three days.
        return None, place
    spelling = unicodedata.normalize("NFKC", text.folded[place:end]).lower().replace("^", "")
    return MEASURES.get(spelling), end
