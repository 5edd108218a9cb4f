import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kg2text.models.scratch.tokenizer import TOKENIZERS, Tokenizer
from kg2text.models.vocabulary import UNKNOWN, ExampleVocabulary
from kg2text.text.pieces import CASE_MARK, join_pieces

TEXTS = ["Celecoxib (200 mg) treats knee pain.", "塞来昔布治疗膝骨关节炎。", "a\0b <unk> <s>"] * 3
TRAINED = {kind: tokenizer.train(TEXTS, 80) for kind, tokenizer in TOKENIZERS.items()}
SUBWORD = TRAINED["subword"]
texts = st.text() | st.text(" \0\n(-.a1é\u0301治疗ー서ก")


@pytest.mark.parametrize("kind", TRAINED)
@given(texts)
@example(" two  spaces\t5.0 µg/kg ±1 👩‍⚕️ <unk> \0 \0x 中 文B12 ")
def test_any_text_survives_as_ids(kind, text):
    tokens = TRAINED[kind].tokenize(text)
    vocabulary = ExampleVocabulary(TRAINED[kind].vocabulary, tokens)
    ids = vocabulary.encode(tokens)
    assert UNKNOWN not in ids
    assert join_pieces(vocabulary.decode(ids)) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Celecoxib", "Celecoxib treats pain"),
        ("Celecoxib", 'It ("Celecoxib") does'),
        ("knee pain", "anti-knee pain."),
        ("200 mg", "100/200 mg"),
        ("<5 mg", "doses of <5 mg"),
        ("膝骨关节炎", "塞来昔布治疗膝骨关节炎。"),
        ("B12", "缺乏维生素B12时"),
        ("서울", "그는 서울에서 산다"),
    ],
)
def test_a_name_has_the_same_tokens_in_running_text(name, text):
    alone, within = SUBWORD.tokenize(name), SUBWORD.tokenize(text)
    assert any(within[start : start + len(alone)] == alone for start in range(len(within)))


def test_a_name_keeps_its_tokens_when_capitals_differ():
    names = ["celecoxib", "Knee Pain", "knee", "The Lancet"]
    expected = [
        CASE_MARK,
        " celecoxib",
        " eases",
        CASE_MARK,
        " Knee",
        CASE_MARK,
        " Pain",
        " in",
        " the",
        " knee",
    ]
    assert TRAINED["word"].tokenize("Celecoxib eases knee pain in the knee", names) == expected


@given(st.text("aAßİ (\0中"), st.lists(st.text("aAßİ ", min_size=1, max_size=3), max_size=4))
@example("SS (Aa) aA <case>", ["ß", "aa"])
def test_case_marks_lose_nothing(text, names):
    assert join_pieces(SUBWORD.tokenize(text, names)) == text


def test_subwords_merge_and_words_are_segmented():
    assert SUBWORD.tokenize("treats pain") == [" treats", " pain"]
    assert TRAINED["word"].tokenize("治疗疼痛 fast") == ["治疗", "疼痛", " fast"]


@pytest.mark.parametrize("kind", TRAINED)
def test_training_repeats_and_saving_changes_nothing(kind):
    fields = TRAINED[kind].to_dict()
    assert TOKENIZERS[kind].train(TEXTS, 80).to_dict() == fields
    loaded = Tokenizer.from_dict(json.loads(json.dumps(fields)))
    assert loaded.vocabulary.tokens == TRAINED[kind].vocabulary.tokens
    assert loaded.tokenize("Celery treats 治疗") == TRAINED[kind].tokenize("Celery treats 治疗")


def test_only_input_tokens_extend_the_vocabulary():
    shared = TRAINED["word"].vocabulary
    vocabulary = ExampleVocabulary(shared, [" x", " pain", " y", " x", " knee"], dropped={" knee"})
    size = len(shared)
    expected = [size, size + 1, size + 2, shared.ids[" pain"], UNKNOWN]
    assert vocabulary.encode([" x", " y", " knee", " pain", " z"]) == expected
