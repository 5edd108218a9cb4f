import pytest
import regex

from kg2text.keywords.spans import TaggedSpan, entity_scores, from_tags, sentences, to_tags

WORDS = [(0, 3), (4, 7), (7, 8), (8, 11), (12, 15)]


def test_sentences_end_before_a_capital():
    text = 'Give 0.5 mg i.v. for E. coli.; It "works." (No!) 好。对'
    found = [text[words[0][0] : words[-1][1]] for words in sentences(text, regex.compile(r"\S+"))]
    assert found == ["Give 0.5 mg i.v. for E. coli.;", 'It "works."', "(No!) 好。", "对"]


def test_tags_mark_spans_and_give_them_back():
    spans = [TaggedSpan(0, 3, "A"), TaggedSpan(4, 11, "A"), TaggedSpan(12, 15, "B")]
    assert to_tags(WORDS, spans) == (["B-A", "B-A", "I-A", "I-A", "B-B"], 0)
    assert from_tags(WORDS, to_tags(WORDS, spans)[0]) == spans


def test_the_longer_of_overlapping_spans_wins_and_part_of_a_word_counts():
    spans = [TaggedSpan(0, 7, "A"), TaggedSpan(4, 12, "B"), TaggedSpan(13, 14, "A"), TaggedSpan(13, 14, "A")]
    assert to_tags(WORDS, spans) == (["O", "B-B", "I-B", "I-B", "B-A"], 1)


def test_an_inside_tag_that_continues_nothing_starts_a_span():
    found = from_tags(WORDS, ["I-A", "O", "I-A", "I-B", "I-B"])
    assert found == [TaggedSpan(0, 3, "A"), TaggedSpan(7, 8, "A"), TaggedSpan(8, 15, "B")]


def test_span_type_and_text_must_all_be_exact():
    gold = [
        [TaggedSpan(0, 3, "A"), TaggedSpan(4, 7, "A"), TaggedSpan(8, 9, "B")],
        [TaggedSpan(1, 2, "B")],
        [],
    ]
    found = [
        [TaggedSpan(0, 3, "A"), TaggedSpan(4, 6, "A"), TaggedSpan(8, 9, "A")],
        [],
        [TaggedSpan(1, 2, "B"), TaggedSpan(5, 6, "C")],
    ]
    scores = entity_scores(found, gold)
    assert scores["all"] == pytest.approx({"precision": 20, "recall": 25, "f1": 200 / 9, "mentions": 4})
    assert {kind: score["f1"] for kind, score in scores.items() if kind != "all"} == {"A": 40, "B": 0}
    with pytest.raises(ValueError, match="2 texts"):
        entity_scores(found[:2], gold)
