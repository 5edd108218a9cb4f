import json

import pytest

from kg2text import UserError, read_examples


def fact(subject, object_="咳嗽", kind="疾病"):
    return {"subject": subject, "subject_type": kind, "predicate": "临床表现", "object": {"@value": object_}}


@pytest.mark.parametrize(
    ("passage", "keyword", "text"),
    [
        ("甲病@患者常有咳嗽。", "甲病", "患者常有咳嗽。"),
        ("\ufeff甲 型病@ 起病很急。甲 型病@ 常有咳嗽。", "甲 型病", "起病很急。常有咳嗽。"),
        ("先有发热，再有咳嗽。 甲病@多在冬季。", "甲病", "先有发热，再有咳嗽。 多在冬季。"),
        ("乙病起病很急，常有咳嗽@。", "乙病", "乙病起病很急，常有咳嗽。"),
        ("@ 乙病常有咳嗽。", "乙病", "乙病常有咳嗽。"),
        ("乙病常有咳嗽。", "乙病", "乙病常有咳嗽。"),
    ],
)
def test_the_disease_leaves_the_text_and_becomes_the_keyword(passage, keyword, text):
    [example] = read_examples([{"text": passage, "spo_list": [fact("乙病")]}])
    assert (example.keywords, example.text) == ((keyword,), (text,))
    assert example.triples == (("乙病", "临床表现", "咳嗽"),)


def test_without_a_prefix_the_commonest_disease_is_the_keyword(save, notes):
    facts = [*[fact("丁药", kind="药物")] * 3, fact("甲病"), fact("乙病"), fact("乙病", "发热")]
    path = save("dev.json", json.dumps({"text": "略。", "spo_list": facts}))
    assert read_examples(path)[0].keywords == ("乙病",)
    assert "without a disease@ prefix, whose keyword is their commonest subject: 1" in notes.text


def test_a_bad_triple_is_placed(save):
    path = save("dev.json", "\n" + json.dumps({"text": "略。", "spo_list": [fact("甲病", None)]}))
    with pytest.raises(UserError, match="line 2, in 'spo_list', field 'object': expected text, got nothing"):
        read_examples(path)


def test_counts_of_the_development_split(corpora):
    examples = read_examples(corpora / "cmeie")
    triples = [triple for example in examples for triple in example.triples]
    assert (len(examples), len(triples), len({relation for _, relation, _ in triples})) == (3585, 10_626, 44)
    assert all(len(example.keywords) == 1 and "@" not in example.text[0] for example in examples)
