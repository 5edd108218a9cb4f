import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2text import Example
from kg2text.faithfulness import BLANK, Support


def support(*values):
    """A value may come with its relation: "length feet | 25"."""
    return Support(Example(triples=[["it", *f"has | {value}".split(" | ")[-2:]] for value in values]))


def cases(table):
    """Rows of "input => text; text"."""
    rows = [line.strip().split(" => ") for line in table.strip().splitlines()]
    return [(given, text) for given, texts in rows for text in texts.split("; ")]


SAME_VALUE = """
    3500.0 => 3,500; ３５００; ３，５００; 3500.00; 3 500; 3 , 500; 3500 . 0
    3500.0 => three thousand five hundred; 三千五百米
    3500.0 => 3.5 thousand; 3.5e3; 3.5 × 10^3; 3.5×10³; 3500m; 3500 metres long
    2 => two; ٢; 两个; the second one; 2nd
    60 => sixty; 六十; 六十名
    21 => twenty-one; twenty-first; 第二十一
    0.05 => .05; 0·05; 0,05; zero point zero five; 零点零五
    -5 => −5; –5; minus five; 负五; (-5); - 5
    -3.5 (metres) => - 3 . 5 metres
    75.0 million (dollars) => $75 million; 75,000,000 dollars; $75m; 7500万美元
    50 mg => 50mg; 50 milligrams; fifty mg; 50-mg; 0.05 g; 50毫克; 五十毫克; 50㎎; 50 MG; 50 in all
    500 µg => 500 μg; 500 mcg; 500 microg; 0.5 mg; 500 微克
    dose (mg) | 50 => 50 mg
    length feet | 25 => 25 ft
    age | 50 => 50 years; 50岁
    5 mg/kg/day => 5 mg per kg per day; 5 mg/kg daily; 5mg/(kg·d); 5 mg/kg; 每日每公斤5毫克
    2.0 (gramPerCubicCentimetres) => 2 g/cm3; 2 grams per cubic centimetre
    5 ng/ml => 5 ng ml(-1); 5 ng.mL-1
    10 mg once daily => 10 mg once a day; 10mg q.d.; 每日一次，每次10毫克
    75 mg twice daily => 75 mg two times a day; 75 mg bid; 75 mg b.i.d.; 75mg，一日两次; 75mg，2次/日
    600 mg every 12 hours => 600 mg q12h; every twelve hours, 600 mg
    10 to 25 mg => 10-25 mg; 10–25mg; between 10 and 25 mg; 10 mg to 25 mg; 10～25毫克; 10mg-25mg; 10--25 mg
    3～5天 => 3天-5天; 三至五天; three to five days
    -10 to -5 => -10--5
    5-10 million => 5 million to 10 million; 500万～1000万
    10, 20 and 40 mg => 10 mg, 20 mg or 40 mg
    50% => 50 percent; 50 per cent; ５０％; 百分之五十; half of them; 一半
    0.5 tablet => half a tablet; 1/2 tablet; ½ tablet; 半片
    2.5 hours => two and a half hours; 150 minutes; 两个半小时
    2/3 => two thirds; 三分之二
    p < 0.05 => P<0.05; p less than .05; P＜0.05
    ≥65岁 => 65岁以上; at least 65 years; 65 years or older
    4 g => up to 4 g; no more than 4 g
    5 ± 2 mg => 5 +/- 2 mg
    120/80 mmHg => 120/80 mm Hg
    5 mM => 5mM; 5 mmol/L; 5 millimolar; 5000 µmol/L; 5 µmol/mL; 0.005 M; 5毫摩尔/升
    5 mmol/L => 5 mM; 5000 µM
    0.5 M => 500 mM; 0.5 mol/L; 0.5 metres
    0.5 mg/mL => 0.5 g/L; 500 mg per litre; 50 mg/dL; 500 µg/ml
    5 mg/kg/day => 5 µg/g/day; 0.005 mg/g
    5×10⁹/L => 5000/µL; 5000/mm3
    £5 => 5 pounds; five pounds sterling; 5 GBP; 5英镑
    5 pounds => £5; 5 lb; 80 oz
    5 lb => 5 pounds; 5磅
    ¥500 => 500 yuan; 500 yen; 500元; 500日元
    $5 per day => 5 dollars a day; $5 daily; $5
    $75M => 75 million dollars
    38.5℃ => 38.5 °C; 38.5摄氏度
    5×10⁹/L => 5 x 10^9/L
    1923-11-18 => November 18th, 1923; 18 Nov 1923; the eighteenth of November, 1923; 11/18/1923; 18.11.1923
    1923-11-18 => 1923年11月18日; 一九二三年十一月十八日; 1923 - 11 - 18; november 18 , 1923; 18/11/23
    November 18, 1923 => 1923-11-18; 1923; November 1923; Nov. 18; 1923年
    1983-10-03 => 03/10/1983; 10/03/1983
    1923-02-30 => 1923-02-30
    978-0-15-204770-2 => 9780152047702; 978 - 0 - 15 - 204770 - 2
"""


@pytest.mark.parametrize(("value", "text"), cases(SAME_VALUE))
def test_a_reworded_value_is_supported_and_counts_as_mentioned(value, text):
    assert not support(value).check(f"It has {text}.")


OTHER_VALUE = """
    50 mg => 500 mg; 5.0 mg; 50 g; 50 mcg; 50 ml; 50%; -50 mg; five mg; 50克; 五百毫克; 50 tablets
    50 mg => 50 grains; 50 mg/kg; 50 mg per day; 50 mg daily; 50 mg of it per kg
    50 mg => 50 patients; 每公斤50毫克; drug500mg; 500mgpo; 50 mg x kg(-1)
    50 mg => one tablet; half a tablet; twice; more than 50 mg; 0.50 mg; .50 mg; 50 million; 一片
    50 => 50 mg; 50%; 50 weeks; 50 times a day
    dose (mg) | 50 => 50 g
    length feet | 25 => 25 metres
    -5 => 5; five; +5
    5 => -5; −5; minus 5; 负五; 为-5
    3500 => 3.500; 35,00; 350
    5 mg/kg => 5 mg; 5 mg/m2; 5 mg/L
    5 mg/day => 5 mg/week; 5 mg weekly; 5 mg/h
    70 mg once weekly => once daily; 70 mg daily; twice weekly; 每日一次
    75 mg twice daily => 75 mg daily; three times a day; t.i.d.; two patients; 每日三次; 每周两次
    10 to 25 mg => 10 to 25 g; 15-25 mg; 10 g; one to 25 mg
    p < 0.05 => p > 0.05; p = 0.05; p < 0.5; p < 0.005; P大于0.05
    p = 0.05 => p < 0.05; p = 0-05
    ≥65岁 => 65岁以下; under 65 years
    120/80 mmHg => 80/120 mmHg
    1/2 tablet => 2 tablets; 1 tablet
    5 mM => 5 mm; 5 nM; 5 mmol; 5 mmol/mL; 5 mol/L; 5 mg/L; 5 M
    0.5 mg/mL => 0.5 mg/L; 0.5 g/mL; 5 g/L; 0.5 g/kg; 0.5 mg
    5 mg/day => 35 mg/week
    5×10⁹/L => 5×10⁹/mL
    £5 => 5 lb; 80 oz; 5磅; $5
    5 lb => £5; 5 GBP
    500 yuan => 500 yen
    $5 per day => $5 per week
    38.5℃ => 38.5 °F
    5×10⁹/L => 5×10⁶/L
    second-line therapy => first-line therapy; third-line therapy
    二线治疗 => 一线治疗; 三线治疗
    type 2 diabetes => type 1 diabetes; type I diabetes; 2 patients; two tablets
    2型糖尿病 => 1型糖尿病; Ⅰ型糖尿病; 两名
    phase III trial => phase II trial; phase 2 trial
    vitamin B12 => 12; 12 mg; twelve patients
    COVID-19 => 19; 19 cases; -19
    Apollo 11 => Apollo one
    2～6个月 => 一 ~6个月; 七～10%
    floor count | 22 => one floor
    1923-11-18 => November 19, 1923; December 18, 1923; 1932; 18
    1923-11-18 => 1923-18-11; November -18, 1923; November 38th, 1923; 1923年11月8日
    aspirin => two; a dozen; a hundred; one third; 六十; 三四天; 两种; 十几天; 5-point; threefold; pH7.4
"""


@pytest.mark.parametrize(("value", "text"), cases(OTHER_VALUE))
def test_another_value_is_flagged_and_blanked(value, text):
    checker, text = support(value), f"We saw {text} there."
    assert checker.unsupported_numbers(text)
    assert BLANK in checker.blank(text)
    assert not checker.unsupported_numbers(checker.blank(text))


@pytest.mark.parametrize(
    "text",
    [
        "One of the drugs, the one that no one likes, was first used once it was safe.",
        "One treatment has a long half-life in the second half of the day, for hundreds of people.",
        "Vitamin B12, COVID-19, CYP2D6, HbA1c, IL-6, 5-HT, 5-fluorouracil, 1,25-dihydroxyvitamin D and 3D.",
        "Aims: (1) to treat; (2) to prevent.",
        "【检查】 1.尿液检查 2.血液检查",
        "一些患者一般用二甲双胍，这是一种十分常见的药，万一有十二指肠、二尖瓣或四肢不适，千万不要用三七。",
        "百日咳、万古霉素、四环素、半衰期、一次性、进一步、5-氟尿嘧啶、维生素B12。（一）①两侧",
        f"Take {BLANK} mg.",
    ],
)
def test_what_is_no_number(text):
    assert support("aspirin").unsupported_numbers(text) == []


def test_digits_of_a_name_are_supported_next_to_its_words():
    checker = support("type 2 diabetes", "Lockheed C-130", "2014–15 season", "1st runway | grass")
    assert not checker.unsupported_numbers("Type II diabetes, type 2 may; c - 130, 2014-2015, first runway.")


def test_a_period_given_once_holds_for_the_dose():
    assert not support("10 mg once daily").unsupported_numbers("10 mg daily or 10 mg/day")
    assert not support("daily dose | 10 mg").unsupported_numbers("10 mg a day")


def test_a_text_may_count_the_facts_of_a_relation():
    checker = support("side effect | nausea", "side effect | rash")
    assert not checker.unsupported_numbers("It has two side effects.")
    assert len(checker.unsupported_numbers("Three side effects in two studies.")) == 2


def test_a_blank_leaves_the_unit_and_the_rest_as_written():
    text = "İ ﬁnd ５００ mg, −3 °C, 50 mg thrice daily, 2 million (p<0.01) on 3rd May 2001; 六十毫克."
    assert support("50 mg once daily").blank(text) == (
        "İ ﬁnd [?] mg, [?] °C, 50 mg [?] daily, [?] (p<[?]) on [?]; [?]毫克."
    )
    assert support("50 mg").check("Ｔake ５０ g.").unsupported_numbers == ("５０ g",)


@pytest.mark.parametrize(
    ("value", "text"),
    [("50 mg/kg", "Take 50 mg per kg now."), ("1923-11-18", "On the 18th of November, 1923 it was.")],
)
def test_no_beginning_of_a_right_text_is_condemned(value, text):
    checker = support(value)
    assert any(checker.unsupported_numbers(text[:end]) for end in range(len(text)))
    assert not any(checker.unsupported_numbers(text[:end], finished=False) for end in range(len(text)))
    assert checker.unsupported_numbers("Take 7 mg of it with", finished=False) == [(5, 9)]


WORDS = "10|1923|one|third|half| and |mg|May| of |twice|daily|分之|million|type |[?]"
PIECES = [*"0125  .,-/%()^e×年月日一二十百万点半第⁹⁻½Ⅱ㎎İß①'\u0301\n", *WORDS.split("|")]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)


@settings(max_examples=400)
@given(texts.filter(str.strip), texts)
def test_any_text_can_be_checked_and_blanked(label, text):
    checker = Support(Example(keywords=[label]))
    checker.check(text)
    assert not checker.unsupported_numbers(checker.blank(text))
    places = [edge for span in checker.spans(text) for edge in (span["start"], span["end"])]
    assert [0, *places, len(text)] == sorted([0, *places, len(text)])
    stated = checker.check(label.strip())
    assert not stated.unsupported_numbers
    assert not stated.missing_keywords
