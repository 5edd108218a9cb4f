import subprocess
import sys
import unicodedata

import pytest
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF, TER

from kg2text import UserError, evaluate

OUTPUTS = ["Aspirin treats mild pain in adults.", "It lowers fever.", "Take 50 mg twice a day, with food."]
REFERENCES = [
    ["Aspirin treats pain in adults.", "In adults, aspirin eases mild pain."],
    ["Paracetamol lowers fever in children and adults."],
    ["Take 500 mg twice a day, with food."],
]


def corpus(references, groups=None):
    groups = groups or [None] * len(references)
    return [{"keywords": ["k"], "text": t, "group": g} for t, g in zip(references, groups, strict=True)]


def total(outputs, references, **options):
    return evaluate(outputs, corpus(references), **options)["scores"]["all"]


def overlap(outputs, references, **options):
    """The scores that do not read the input."""
    scores = total(outputs, references, **options)
    return {name: scores[name] for name in scores if name.startswith(("bleu", "chrf", "rouge", "ter"))}


def test_english_equals_the_libraries_defaults():
    streams = [[texts[0] for texts in REFERENCES], [REFERENCES[0][1], None, None]]
    metrics = {f"bleu{order}": BLEU(max_ngram_order=order) for order in (1, 2, 3)}
    metrics |= {"bleu": BLEU(), "chrf": CHRF(word_order=2), "ter": TER()}
    expected = {name: metric.corpus_score(OUTPUTS, streams).score for name, metric in metrics.items()}
    for kind in ["rouge1", "rouge2", "rouge3", "rougeL"]:
        best = [RougeScorer([kind]).score_multi(r, o)[kind] for r, o in zip(REFERENCES, OUTPUTS, strict=True)]
        for suffix, values in zip(["_precision", "_recall", ""], zip(*best, strict=True), strict=True):
            expected[kind + suffix] = 100 * sum(values) / 3
    assert overlap(OUTPUTS, REFERENCES, ter=True) == {name: round(x, 2) for name, x in expected.items()}
    assert "ter" not in total(OUTPUTS, REFERENCES)


def test_a_group_scores_as_it_does_alone_and_never_hides_the_total():
    assert evaluate(OUTPUTS, corpus(REFERENCES, ["all", None, "group:all"]))["scores"] == {
        "all": total(OUTPUTS, REFERENCES),
        "group:group:all": total(OUTPUTS[:1], REFERENCES[:1]),
        "group:all": total(OUTPUTS[2:], REFERENCES[2:]),
    }


@pytest.mark.parametrize(
    "text",
    [
        "塞来昔布用于治疗骨关节炎。",
        "Аспирин снимает боль и жар у взрослых.",
        "Crème brûlée được làm ở Zürich.",
        "एस्पिरिन दर्द को कम करती है",
        "แอสไพรินช่วยลดอาการปวด",
        "아스피린은 통증과 열을 줄여 준다",
    ],
)
def test_the_same_text_is_perfect_in_any_script_and_normal_form(text):
    scores = overlap([unicodedata.normalize("NFD", text)], [text], ter=True)
    assert scores.pop("ter") == 0
    assert set(scores.values()) == {100}


def test_chinese_is_scored_by_character_however_it_is_spaced():
    output, reference = "塞来昔布每日200mg，治疗疼痛。", "塞来昔布每日200mg，缓解疼痛。"
    scores = overlap([output], [reference], ter=True)
    assert scores["bleu"] == round(BLEU(tokenize="zh").corpus_score([output], [[reference]]).score, 2)
    assert (scores["rouge1"], scores["ter"]) == (round(900 / 11, 2), round(200 / 13, 2))
    assert overlap(["塞来昔布 每日 200mg ， 治疗 疼痛 。"], [reference], ter=True) == scores


def test_a_shared_year_is_not_a_match():
    assert total(["2020年上市"], ["2020版指南"])["rouge1"] == 25


@pytest.mark.parametrize(
    ("outputs", "references", "tokenizer"),
    [
        (["x"] * 21, ["Aspirin treats pain."] * 20 + ["阿司匹林治疗疼痛。"], "zh"),
        (["阿司匹林治疗疼痛。"], ["Aspirin treats pain."], "13a"),
        (["x"], ["Beijing (北京) is a large city."], "13a"),
    ],
)
def test_the_references_choose_the_tokenizer(outputs, references, tokenizer):
    assert f"|tok:{tokenizer}|" in evaluate(outputs, corpus(references))["signature"]


def test_empty_predictions_score_nothing():
    assert set(overlap([""] * 3, REFERENCES).values()) == {0}


def test_tokenised_predictions_draw_a_warning(caplog):
    total(["aspirin treats pain ."], ["Aspirin treats pain."])
    assert "look tokenised" in caplog.text


def test_every_example_needs_a_reference():
    with pytest.raises(UserError, match="1 of 2 examples have no reference 'text'; the first is id '2'"):
        total(["a", "b"], ["a", None])
    with pytest.raises(UserError, match="no references"):
        evaluate([], [])


def test_scoring_needs_no_torch():
    code = "import sys, kg2text.evaluation; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
