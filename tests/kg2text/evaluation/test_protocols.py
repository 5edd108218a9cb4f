import pytest

from kg2text import UserError, evaluate, read_examples

PUBLISHED_BLEU = [
    ("melbourne", "webnlg2017", {"seen": 54.52, "unseen": 33.27, "all": 45.13}),
    ("adaptcentre", "webnlg2017", {"seen": 60.59, "unseen": 10.53, "all": 31.06}),
    ("upf-forge", "webnlg2017", {"seen": 40.88, "unseen": 35.70, "all": 38.65}),
    ("tilburg-template", "webnlg2017", {"seen": 44.34, "unseen": 20.65, "all": 35.29}),
    ("webnlg-all-t5-small", "webnlg2017-unicode", {"seen": 65.05, "unseen": 45.37, "all": 56.34}),
    ("webnlg-all-t5-large", "webnlg2017-unicode", {"seen": 64.71, "unseen": 53.67, "all": 59.70}),
    ("cge-lw-seen", "webnlg2017-unicode", {"seen": 63.68, "all": 63.68}),
]


def score(output, references, protocol):
    return evaluate([output], [{"keywords": ["k"], "text": references}], protocol)["scores"]["all"]


@pytest.mark.parametrize(("system", "protocol", "published"), PUBLISHED_BLEU)
def test_published_scores(corpora, system, protocol, published):
    examples = read_examples(corpora / "webnlg2017/test/testdata_with_lex.xml")
    if "unseen" not in published:
        examples = examples[:971]
    scores = evaluate(corpora / f"system_outputs/{system}.txt", examples, protocol)["scores"]
    assert {group: row["bleu"] for group, row in scores.items()} == pytest.approx(published, abs=0.0301)


def test_only_the_challenge_protocol_transliterates():
    assert score("zurich is big .", "Zürich is big.", "webnlg2017")["bleu1"] == 100
    assert score("zurich is big .", "Zürich is big.", "webnlg2017-unicode")["bleu1"] == 75


def test_only_three_references_count():
    assert score("d", ["a", "b", "c", "d"], "webnlg2017")["bleu1"] == 0


def test_a_missing_reference_is_empty_for_bleu_under_a_protocol_only():
    padded = score("a b", "a b c d e f", "webnlg2017")
    assert (padded["bleu1"], padded["rouge1"]) == (100, 50)
    assert score("a b", "a b c d e f", None)["bleu1"] == 13.53


def test_categories_merge_and_other_groups_stay():
    groups = ["Airport", "seen", "Artist", "unseen", "Film", None]
    examples = [{"keywords": ["k"], "text": "a", "group": group} for group in groups]
    scores = evaluate(["a", "b", "a", "a", "b", "b"], examples, "webnlg2017")["scores"]
    assert {g: row["rouge1"] for g, row in scores.items()} == {
        "all": 50,
        "seen": 50,
        "unseen": 100,
        "Film": 0,
    }


def test_chinese_under_an_english_protocol_draws_a_warning(caplog):
    score("治疗疼痛", "治疗疼痛", "webnlg2017-unicode")
    assert "is for English" in caplog.text


def test_unknown_protocol():
    with pytest.raises(UserError, match="'webnlg'; choose from webnlg2017, webnlg2017-unicode"):
        score("a", "a", "webnlg")
