from functools import partial
from random import Random

import pytest

from kg2text import Example
from kg2text.data.structure.grammar import share_right, write
from kg2text.data.structure.tasks import examples_of, random_graph
from kg2text.training.joining import Joining


def joining(examples):
    return Joining([(example, example.text[0]) for example in examples])


def test_a_joined_text_states_exactly_its_triples_and_repeats_a_relation():
    examples = [e for size in (1, 2, 5) for e in examples_of(partial(random_graph, size), 20, str(size))]
    join, random = joining(examples), Random(0)
    joined = [join(example, random) for example in examples[:40]]
    assert sum(new is not old for new, old in zip(joined, examples, strict=False)) > 30
    for new, old in zip(joined, examples, strict=False):
        assert share_right(new.text[0], write(new.triples, random)) == 1
        assert set(old.triples) <= set(new.triples)
        assert len(new.triples) <= 5
        assert len(set(new.triples)) == len(new.triples)
        assert new is old or len({relation for _, relation, _ in new.triples}) < len(new.triples)


def test_chinese_texts_are_joined_without_a_space():
    examples = [
        Example(triples=[(drug, "治疗", "头痛")], text=f"{drug}治疗头痛。") for drug in ("布洛芬", "萘普生")
    ]
    text = joining(examples)(examples[0], Random(0)).text[0]
    assert text in ("布洛芬治疗头痛。萘普生治疗头痛。", "萘普生治疗头痛。布洛芬治疗头痛。")


@pytest.mark.parametrize(
    "other",
    [
        Example(triples=[("a", "treats", "d")], text="a treats d."),
        Example(triples=[("c", "causes", "d")], text="c causes d."),
        Example(triples=[("c", "treats", "d")], text="c treats d"),
        Example(triples=[("c", "treats", "d")], text="We studied c and d. " * 10),
        Example(triples=[("c", "treats", "b")], labels={"b": "another name"}, text="c treats another name."),
        Example(keywords=["c"], text="c."),
    ],
)
def test_what_does_not_fit_is_not_joined(monkeypatch, other):
    example = Example(triples=[("a", "treats", "b")], text="a treats b.")
    monkeypatch.setattr("kg2text.training.joining.SAME_OBJECT", 0)
    join = joining([example, other])
    assert join(example, Random(0)) is example
    assert join(other, Random(0)) is other


@pytest.mark.parametrize(
    ("other", "sentence"),
    [
        ("cu treats gout.", "cu treats pain."),
        ("cu treats Gout.", "cu treats Gout."),
        ("cu treats gout, a gouty ill.", "cu treats gout, a gouty ill."),
    ],
)
def test_a_partner_takes_the_examples_object_only_if_its_text_spells_its_own_once(
    monkeypatch, other, sentence
):
    monkeypatch.setattr("kg2text.training.joining.SAME_OBJECT", 1)
    example = Example(triples=[("ba", "treats", "pain")], text="ba treats pain.")
    joined = joining([Example(triples=[("cu", "treats", "gout")], text=other)])(example, Random(0))
    assert joined.text[0].replace("ba treats pain.", "").strip() == sentence
    assert ("cu", "treats", "pain" if "pain" in sentence else "gout") in joined.triples
