import pytest

from benchmarks.checker import measure
from kg2text import UserError, check, evaluate, read_examples
from kg2text.faithfulness import KnownNames
from kg2text.faithfulness.checking import RATES

INPUTS = [
    {"triples": [["aspirin", "dose", "50 mg"]], "keywords": ["gout", "pain"], "text": "x", "group": "a"},
    {"triples": [["warfarin", "treats", "clots"]], "text": "x", "group": "b"},
]
OUTPUTS = ["Aspirin for gout: 5 mg, 6 mg, [?] mg or [?] mg.", "Warfarin and aspirin treat treat clots."]


def test_rates_by_group():
    result = evaluate(OUTPUTS, INPUTS)
    rates = {group: [scores[name] for name in RATES] for group, scores in result["scores"].items()}
    assert rates == {
        "all": [50, 50, 25, 50, 50, 50, 1],
        "a": [100, 0, 50, 50, 0, 100, 2],
        "b": [0, 100, 0, 0, 100, 0, 0],
    }
    assert result["signature"].endswith(" faithfulness[known:corpus|names:5]")


def test_a_protocol_does_not_change_what_is_checked():
    example = {"triples": [["it", "dose", "-0.5 µg"]], "text": "x"}
    scores = evaluate(["It: -0.5 µg."], [example], "webnlg2017")["scores"]["all"]
    assert [scores[name] for name in RATES] == [0] * 7


def test_given_names_replace_the_corpus():
    assert [found["unsupported_names"] for found in check(OUTPUTS, INPUTS)] == [[], ["aspirin"]]
    assert [found["unsupported_names"] for found in check(OUTPUTS, INPUTS, known=[])] == [[], []]
    with pytest.raises(UserError, match="list of names"):
        check(OUTPUTS, INPUTS, known="graph.tsv")


def test_few_alarms_and_few_misses_on_webnlg(corpora):
    known = KnownNames.of(read_examples(corpora / "webnlg2017" / "train"))
    result = measure(read_examples(corpora / "webnlg2017" / "dev"), known, missed=print)
    assert result["percent flagged"]["unsupported_numbers"] < 2
    assert result["percent flagged"]["unsupported_names"] < 10
    assert result["percent caught"]["all"] >= 98
