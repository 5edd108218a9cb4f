from functools import cache
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2text import evaluate
from kg2text.evaluation.parent import parent

EXAMPLE = {
    "triples": [["aspirin", "treats", "mild pain"], ["aspirin", "dose", "50 mg"]],
    "text": ["Aspirin at 50 mg eases mild pain in adults.", "For mild pain take aspirin."],
}


def scores(output, example):
    total = evaluate([output], [example])["scores"]["all"]
    return [total[name] for name in ("parent", "parent_precision", "parent_recall")]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Aspirin at 50 mg treats mild pain.", [73.35, 80.91, 67.09]),
        ("For mild pain take 500 mg of aspirin aspirin daily.", [60.97, 63.89, 58.29]),
        ("Aspirin", [0.03, 0.02, 0.67]),
    ],
)
def test_equals_the_authors_script(output, expected):
    """The figures are those of table_text_eval.py in google-research/language, on the same words."""
    assert scores(output, EXAMPLE) == expected


def by_the_paper(output, reference, table):
    """Equations 1 to 7 term by term, with the script's smoothing."""

    def grams(text, n):
        return [tuple(text[i : i + n]) for i in range(len(text) - n + 1)]

    def w(gram):
        return sum(any(word in record for record in table) for word in gram) / len(gram)

    @cache
    def lcs(a, b):
        return len(a) and len(b) and max((a[0] == b[0]) + lcs(a[1:], b[1:]), lcs(a[1:], b), lcs(a, b[1:]))

    e_p, e_r = [], []
    for n in (1, 2, 3, 4):
        g, r = grams(output, n), grams(reference, n)
        right = sum(g.count(x) * w(x) + min(g.count(x), r.count(x)) * (1 - w(x)) for x in set(g))
        wanted = sum(map(w, r))
        found = sum(min(g.count(x), r.count(x)) * w(x) for x in set(r))
        e_p.append(right / len(g) if right else 1e-5 * (n > 1))
        e_r.append(1 if not wanted else found / wanted if found else 1e-5 * (n > 1))
    e_t = sum(lcs(tuple(record), tuple(output)) / len(record) for record in table) / len(table)
    precision, recall = prod(e_p) ** 0.25, ((prod(e_r) ** 0.25 or 1e-5) * (e_t or 1e-5)) ** 0.5
    return 2 * precision * recall / (precision + recall)


texts = st.lists(st.sampled_from("abcde"), max_size=9)


@settings(max_examples=150)
@given(texts, st.lists(texts, min_size=1, max_size=3), st.lists(texts.filter(len), min_size=1, max_size=2))
def test_equals_the_papers_equations(output, references, table):
    best = max(by_the_paper(output, reference, table) for reference in references)
    assert parent(output, references, table).f1 == pytest.approx(best)


def test_keywords_lone_entities_and_labels_are_records():
    text = "阿司匹林治疗头痛。"
    example = {"entities": ["d1"], "labels": {"d1": "阿司匹林"}, "keywords": ["头痛", "发热"], "text": text}
    assert scores(text, example)[1:] == [100, round(100 * (2 / 3) ** 0.5, 2)]


def test_the_settings_are_in_the_signature():
    assert " parent[entail:overlap|order:4|lambda:0.5|smooth:1e-05|" in evaluate([""], [EXAMPLE])["signature"]
