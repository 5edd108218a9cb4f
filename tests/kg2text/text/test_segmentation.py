import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.tokenizers import DefaultTokenizer

from kg2text.text.segmentation import space_characters, words


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_words_are_rouge_scores_own(text):
    assert words(text) == DefaultTokenizer().tokenize(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zürich, «Москва»", ["zürich", "москва"]),
        ("दर्द कम करती है।", ["दर्द", "कम", "करती", "है"]),
        ("每日200mg。", ["每", "日", "200mg"]),
        ("ที่นี่", ["ที่", "นี่"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_rare_characters_and_kana_are_split_too():
    assert space_characters("𠮷𠮷です，2.5mg") == "𠮷 𠮷 で す ， 2.5mg"
