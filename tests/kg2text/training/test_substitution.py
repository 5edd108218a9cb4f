from random import Random

import pytest

from kg2text.data.example import Example
from kg2text.training.substitution import Substitution

EXAMPLES = [
    Example(
        keywords=["aspirin"],
        triples=[["aspirin", "takes", "75"], ["75", "in", "gut"]],
        text="aspirin takes 75 in the gut.",
    ),
    Example(triples=[["statin", "lowers", "the fat"]], text="statin lowers the fat."),
    Example(triples=[["iron", "helps", "blood"]], text="iron is good in the blood."),
    Example(triples=[["zinc", "helps", "skin"]], text="zinc is good in the skin."),
    Example(
        triples=[["糖尿病", "并发症", "糖尿病肾病"]],
        entities=["胰岛素"],
        text="糖尿病患者常有糖尿病肾病，可用胰岛素。",
    ),
]


def variants(example, relation_share=0.5):
    substitute = Substitution(EXAMPLES, relation_share)
    return [substitute(example, Random(seed)) for seed in range(40)]


def test_input_and_text_change_together():
    found = variants(EXAMPLES[0])
    for variant in found:
        drug, dose, place = variant.names
        assert variant.text == (f"{drug} {variant.triples[0][1]} {dose} in the {place}.",)
        assert variant.keywords == (drug,)
        assert dose.isdigit()
    for part in zip(*((*variant.names, variant.triples[0][1]) for variant in found), strict=True):
        assert len(set(part)) > 3


def test_every_spelling_of_a_name_is_replaced():
    found = variants(Example(entities=["statin"], text="Statin is statin or STATIN."))
    for (name,), (text,) in ((variant.names, variant.text) for variant in found):
        assert text == f"{name.title()} is {name} or {name.upper()}."
    assert len({variant.text for variant in found}) > 5


def test_a_chinese_name_inside_another_is_left_alone():
    found = variants(EXAMPLES[-1])
    assert all(variant.text == ("{}患者常有{}，可用{}。".format(*variant.names),) for variant in found)
    assert len({variant.text for variant in found}) > 5


def test_ordinary_words_unmentioned_names_and_ordinals_stay():
    example = Example(
        triples=[["the fat", "since", "2001-05-18"]], entities=["zinc"], text="the fat, on May 18th"
    )
    for variant in variants(example):
        assert variant.names[0].startswith("the ")
        assert variant.names[1:] == ("2001-05-18", "zinc")
        assert variant.text[0].endswith("on May 18th")


@pytest.mark.parametrize("example", EXAMPLES)
def test_it_depends_on_the_random_source_alone_and_can_spare_relations(example):
    assert variants(example) == variants(example)
    assert {variant.triples for variant in variants(example, relation_share=0)} == {example.triples}
