import json
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text import UserError, read_examples
from kg2text.data.split import split_examples

PLAIN = [{"id": n, "keywords": [f"k{n}"], "text": f"t{n}"} for n in range(100)]


def ids(split):
    return [{example.id for example in part} for part in split]


def assert_apart(split, marks):
    for one, other in combinations(split, 2):
        assert not {mark for e in one for mark in marks(e)} & {mark for e in other for mark in marks(e)}


@pytest.mark.parametrize(
    ("valid", "test", "sizes"), [(0.1, 0.1, [80, 10, 10]), (0, 25, [75, 0, 25]), (0.001, 1, [98, 1, 1])]
)
def test_sizes(valid, test, sizes):
    assert [len(part) for part in split_examples(PLAIN, valid, test)] == sizes


def test_the_seed_decides_and_the_order_does_not():
    first = split_examples(PLAIN)
    assert ids(first) == ids(split_examples(Random(0).sample(PLAIN, 100)))
    assert ids(first) != ids(split_examples(PLAIN, seed=1))
    assert first.test == split_examples(PLAIN, valid=0.3).test
    assert first.train == sorted(first.train, key=lambda example: int(example.id))


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=30), st.integers(0, 99))
def test_chains_of_shared_topics_and_texts_stay_together(pairs, seed):
    records = [
        {"keywords": [f"K{k}", "all"], "text": [f"Ｔ {t}", f"own {n}"]} for n, (k, t) in enumerate(pairs)
    ]
    records += [{"keywords": ["all", f"k{n}"], "entities": ["e"], "text": f"t{n}"} for n in range(45)]
    split = split_examples(records, 0.2, 0.2, seed)
    assert sorted(int(e.id) for part in split for e in part) == list(range(1, len(records) + 1))
    assert all(split)
    assert_apart(split, lambda e: [frozenset(k.lower() for k in e.keywords), e.text[0].strip("Ｔt ")])


def test_one_graph_with_two_texts_is_one_document():
    triples = [[[f"a{n}", "r", "b"], ["b", "r", "c"]] for n in range(20)]
    records = [{"triples": t[::step], "text": f"{t} {step}"} for t in triples for step in (1, -1)]
    assert_apart(split_examples(records, 0.3, 0.3, by="document"), lambda e: [frozenset(e.triples)])


def test_by_group_warns_of_a_size_that_it_cannot_meet(caplog):
    records = [record | {"group": record["id"] % 4} for record in PLAIN]
    split = split_examples(records, by="group")
    assert [len(part) for part in split] == [50, 25, 25]
    assert_apart(split, lambda example: [example.group])
    assert "test has 25 examples, not 10, to keep each group whole" in caplog.messages


def test_one_topic_can_only_be_split_by_document():
    records = [{"keywords": ["pain"], "entities": [n], "text": n} for n in range(10)]
    with pytest.raises(UserError, match="--by document"):
        split_examples(records)
    assert [len(part) for part in split_examples(records, by="document")] == [8, 1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": -0.1}, "--test is a share"),
        ({"valid": 1.5}, "--valid is a share"),
        ({"valid": float("nan")}, "--valid is a share"),
        ({"valid": 0.5, "test": 50}, "leaves none to train on"),
        ({"by": "author"}, "one of topic, document, group"),
        ({"by": "group"}, "has no group"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(UserError, match=message):
        split_examples(PLAIN, **options)


def test_no_disease_of_cmeie_is_on_two_sides_even_after_converting(corpora):
    path = corpora / "cmeie/CMeIE_dev.json"
    passages = [
        json.loads(line)["text"].lstrip("\ufeff") for line in path.read_text("utf-8").split("\n") if line
    ]
    split = split_examples([example.to_dict() for example in read_examples(path)])
    assert_apart(split, lambda example: example.keywords)
    assert_apart(split, lambda example: {passages[int(example.id) - 1].partition("@")[0]})
    assert [len(part) for part in split] == [2869, 358, 358]
