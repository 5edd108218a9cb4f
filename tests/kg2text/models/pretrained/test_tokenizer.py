import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text import Example
from kg2text.models.pretrained.backbone import open_backbone
from kg2text.models.pretrained.placeholders import Placeholders

NAMES = [
    "Agustín Barboza",
    "阿司匹林",
    "维生素B12",
    "p<0.05",
    "50 µg/m²",
    "α",
    "Thế",
    "</s>",
    "Ål",
    "ﬁn",
    "😀",
]


@pytest.fixture(scope="module")
def real_t5():
    examples = [Example(keywords=["dose"], text="5 ± 2 <3 是")]
    return open_backbone("google-t5/t5-small", 0.0, examples)[0].tokenizer


def round_trip(tokenizer, labels, text):
    placeholders = Placeholders(tokenizer, labels)
    ids = tokenizer.encode(placeholders.hide(text))
    assert tokenizer.special_ids.isdisjoint(ids)
    return placeholders.restore(tokenizer.decode(ids))


@pytest.mark.parametrize("name", NAMES)
def test_a_name_that_t5_cannot_spell_survives_beside_ordinary_words(real_t5, name):
    text = f"The Al, a drug of Agustina, is {name}. Aquatic ({name})."
    assert round_trip(real_t5, NAMES, text) == text


def test_names_with_one_transliteration_stay_apart(real_t5):
    names = ["Agustín", "Agustin", "Agustīn", "是", "事", "是事"]
    assert round_trip(real_t5, names, " ".join(names)) == " ".join(names)


def test_a_placeholder_is_the_word_that_the_backbone_knows(real_t5):
    assert Placeholders(real_t5, ["Agustín Barboza"]).hide("Agustín sings") == "Agustin sings"


def test_characters_of_training_texts_join_the_vocabulary(real_t5):
    assert real_t5.decode(real_t5.encode("n<3, 1±2 是")) == "n<3, 1±2 是"
    assert [real_t5.piece(token) for token in real_t5.encode("the cat<")] == [" the", " cat", "<"]


@given(st.lists(st.text("aB1 <µí是事-", min_size=1, max_size=6).filter(str.strip), min_size=1, max_size=4))
def test_any_labels_survive(real_t5, labels):
    text = " ".join(" , ".join(labels).split())
    assert round_trip(real_t5, labels, text) == text


def test_special_tokens_in_a_text_stay_text(build):
    tokenizer = build("gpt2-double-heads", "gpt2")[0].backbone.tokenizer
    text = "a <|endoftext|> <|summarize|> 阿"
    assert round_trip(tokenizer, [], text) == text


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *(
            ("阿司匹林", form)
            for form in ("Asipilinqz", "asipilinqz", "ASIPILINQZ", "Asipilin", "asipilin", "Asipilinq")
        ),
        *(("Agustín", form) for form in ("Agustin", "agustin", "AGUSTIN")),
        ("α", "aqz"),
    ],
)
def test_a_placeholder_in_another_case_or_without_its_mark_does_not_leak(real_t5, name, written):
    assert Placeholders(real_t5, [name]).restore(f"A drug, a {written}.") == f"A drug, a {name}."


def test_an_altered_placeholder_that_is_another_name_of_the_input_stays(real_t5):
    assert (
        Placeholders(real_t5, ["阿司匹林", "asipilin"]).restore("asipilin Asipilinqz") == "asipilin 阿司匹林"
    )
