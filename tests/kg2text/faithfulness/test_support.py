import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kg2text import Example, read_examples
from kg2text.data.demo import demo_corpus
from kg2text.faithfulness import KnownNames, Support


def check(text, *entities, known=()):
    return Support(Example(entities=entities), KnownNames(known)).check(text)


def test_findings_quote_the_text_and_keep_keywords_apart():
    example = Example(
        keywords=["fever", "aspirin"],
        triples=[["d1", "treats", "gout"], ["d1", "dose", "50 mg"]],
        labels={"d1": "aspirin"},
    )
    findings = Support(example, KnownNames(["warfarin"])).check("Aspirin and WARFARIN, 5 mg, help help.")
    assert findings.to_dict() == {
        "unsupported_numbers": ["5 mg"],
        "unsupported_names": ["WARFARIN"],
        "missing_entities": ["gout", "50 mg"],
        "missing_keywords": ["fever"],
        "repetition": ["help"],
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Suárez–Barajas", "suarez - barajas"),
        ("Zürich", "Zu\u0308rich"),
        ("A.C. Milan", "AC Milan"),
        ("AC Milan", "a . c . milan"),
        ("Crohn's disease", "Crohn ’ s diseases"),
        ("Anemia, Hemolytic", "haemolytic anaemia"),
        ("Big Hero 6 (film)", "Big Hero 6"),
        ("β-blocker", "beta blockers"),
        ("type 2 diabetes", "diabetes of type II"),
        ("proton pump inhibitor", "a PPI"),
        ("United States", "the U.S.A."),
        ("United Kingdom", "in the uk ."),
        ("Abilene, Texas", "Abilene, a city in Texas"),
        ("二甲双胍", "服用二甲双胍后"),
        ("COVID-19", "患ＣＯＶＩＤ－１９者"),
    ],
)
def test_ways_to_write_a_name(name, text):
    assert not check(text, name, known=[name])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("omeprazole", "esomeprazole"),
        ("omeprazole", "omeprazol"),
        ("vitamin B1", "vitamin B12"),
        ("vitamin A", "vitamin D and hepatitis A"),
        ("small cell lung cancer", "non-small cell lung cancer"),
        ("小细胞肺癌", "非小细胞肺癌"),
        ("氯喹", "羟氯喹"),
        ("头痛", "低头，痛"),
        ("United States", "all of us"),
        ("5", "2.5"),
        ("1", "one of them"),
        ("10 to 25 mg", "25 mg"),
    ],
)
def test_what_does_not_mention_a_name(name, text):
    assert check(text, name, known=["羟氯喹"]).missing_entities == (name,)


def test_a_name_within_a_longer_one_is_not_mentioned_there():
    assert check("Aarhus Airport is big.", "Aarhus Airport", "Aarhus").missing_entities == ("Aarhus",)
    assert check("Apollo 12 flew.", "Apollo 12", "12").missing_entities == ("12",)
    assert not check("Abilene, Texas is big.", "Abilene, Texas", "Texas")


@pytest.mark.parametrize(
    ("given", "text", "flagged"),
    [
        (["aspirin"], "Aspirin, not new york city.", ["new york city"]),
        (["aspirin"], "A bird and a Bird take 药物 as aids for a pet.", []),
        (["aspirin"], "AIDS shows on PET.", ["AIDS", "PET"]),
        (["Abilene, Texas"], "Texas", []),
        (["Abilene", "Texas"], "Abilene, Texas", []),
        (["vitamin D", "hepatitis A"], "vitamin A", ["vitamin A"]),
        (["non-small cell lung cancer"], "small cell lung cancer", ["small cell lung cancer"]),
        (["羟氯喹"], "服用氯喹", ["氯喹"]),
        (["羟氯喹"], "服用羟氯喹", []),
        (["vitamin B12"], "vitamin B6, not B12", ["B6"]),
        (["5-HT再摄取抑制剂"], "给予9-HT再摄取抑制剂", ["9-HT"]),
        (["COVID-19"], "COVID-18 and B6", ["COVID-18"]),
    ],
)
def test_known_names_that_the_input_lacks(given, text, flagged):
    known = [
        "New York",
        "New York City",
        "Bird",
        "药物",
        "AIDS",
        "PET",
        "Texas",
        "Abilene, Texas",
        "vitamin A",
    ]
    known += ["small cell lung cancer", "氯喹"]
    assert list(check(text, *given, known=known).unsupported_names) == flagged


def test_a_name_at_the_end_of_a_half_written_text_may_still_grow():
    support = Support(Example(keywords=["Indiana"]), KnownNames(["India"]))
    assert support.unsupported_names("In India", finished=False) == []
    assert support.unsupported_names("In India it", finished=False) == [(3, 8)]


def test_known_names_leave_out_values_and_words_that_the_corpus_uses_freely():
    examples = [Example(keywords=["aspirin"], text="Aspirin was randomized.")] * 6
    examples += [
        Example(entities=["randomized", "Bird", "10 mg once daily", "1923-11-18", "Apollo 12", "痛"])
    ]
    stored = json.dumps(KnownNames.of(examples).to_list())
    assert KnownNames(json.loads(stored)).to_list() == json.loads(stored) == ["Apollo 12", "aspirin"]


@pytest.mark.parametrize(
    ("text", "repeated"),
    [
        ("It treats pain and pain.", ["pain"]),
        ("It treats gout. It is oral. It treats gout.", ["It treats gout"]),
        ("It is used to treat bad gout, so it is used to treat bad knees.", ["it is used to treat bad"]),
        ("可以治疗头痛、头痛。", ["头痛"]),
        ("It is used to treat gout. It is used to treat pain.", []),
        ("The Royal Free Hospital of North London is old; see the Royal Free Hospital of North London.", []),
        ("Take [?] mg or [?] mg.", []),
        ("It is 1.1 or 2.2, 渐渐. It causes gout. Gout hurts.", []),
    ],
)
def test_repetition(text, repeated):
    assert list(check(text, "Royal Free Hospital of North London").repetition) == repeated


def test_spans_lead_to_their_sources():
    example = Example(
        keywords=["adults", "gout"],
        triples=[["d", "treats", "gout"], ["d", "treats", "pain"], ["d", "approved", "1923-11-18"]],
        entities=["-5%"],
        labels={"d": "aspirin"},
    )
    text = "Aspirin, approved on 18 November 1923, treats pain in adults (−5 %) and is a treatment for gout."
    spans = json.loads(json.dumps(Support(example).spans(text)))
    assert [(text[span["start"] : span["end"]], span["kind"], span["source"]) for span in spans] == [
        ("Aspirin", "entity", "d"),
        ("approved", "triple", ["d", "approved", "1923-11-18"]),
        ("18 November 1923", "entity", "1923-11-18"),
        ("treats", "triple", ["d", "treats", "pain"]),
        ("pain", "entity", "pain"),
        ("adults", "keyword", "adults"),
        ("−5 %", "entity", "-5%"),
        ("treatment", "triple", ["d", "treats", "gout"]),
        ("gout", "entity", "gout"),
    ]


def test_chinese_spans():
    text = "头痛的药物治疗用五十毫克。"
    spans = Support(Example(triples=[["头痛", "药物治疗", "50mg"]])).spans(text)
    assert [text[span["start"] : span["end"]] for span in spans] == ["头痛", "药物治疗", "五十毫克"]


def test_the_demo_corpus_is_faithful():
    examples = read_examples([example for part in demo_corpus() for example in part])
    known = KnownNames.of(examples)
    assert [(e.text[0], found) for e in examples if (found := Support(e, known).check(e.text[0]))] == []


def test_the_example_in_the_docs_holds():
    page = (Path(__file__).parents[3] / "docs/faithfulness.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, {})


def test_checking_needs_no_torch():
    code = "import sys, kg2text.faithfulness; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("text", "missing"), [("CD4+ cells", 0), ("CD4- cells", 1), ("CD4 cells", 1)])
def test_the_sign_of_a_marker_is_part_of_its_name(text, missing):
    assert len(Support(Example(entities=["CD4+ cells"])).missing(text).entities) == missing
