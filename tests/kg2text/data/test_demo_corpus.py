import json
import os
import re
import subprocess
import sys
from typing import Any

import pytest

from kg2text.data.demo import DemoCorpus, demo_corpus


@pytest.fixture(scope="module")
def corpus() -> DemoCorpus:
    return demo_corpus()


def texts(example: dict[str, Any]) -> list[str]:
    return [example["text"]] if isinstance(example["text"], str) else example["text"]


def drugs(examples: list[dict[str, Any]]) -> set[str]:
    return {subject for example in examples for subject, _, _ in example["triples"]}


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_another_process_builds_the_same_corpus_without_torch(corpus: DemoCorpus, hash_seed: str) -> None:
    code = (
        "import json, sys; from kg2text.data.demo import demo_corpus;"
        "print(json.dumps(demo_corpus())); assert 'torch' not in sys.modules"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": hash_seed}
    )
    assert DemoCorpus(*json.loads(output)) == corpus


def test_a_second_call_gives_the_same_corpus(corpus: DemoCorpus) -> None:
    assert demo_corpus() == corpus


def test_sizes(corpus: DemoCorpus) -> None:
    assert 2400 <= len(corpus.train) <= 2600
    assert (len(corpus.valid), len(corpus.test)) == (100, 40)
    assert all(isinstance(example["text"], str) for example in corpus.train + corpus.valid)
    assert all(1 <= len(example["text"]) <= 8 for example in corpus.test)
    assert 0.45 < sum("keywords" in example for example in corpus.train) / len(corpus.train) < 0.55
    ids = [example["id"] for split in corpus for example in split]
    assert len(set(ids)) == len(ids)


@pytest.mark.parametrize(("held_out", "other"), [("valid", "test"), ("test", "valid")])
def test_held_out_drugs_occur_in_no_other_split(corpus: DemoCorpus, held_out: str, other: str) -> None:
    elsewhere = json.dumps(corpus.train + getattr(corpus, other)).lower()
    names = drugs(getattr(corpus, held_out))
    assert len(names) == 10
    assert [name for name in names if name in elsewhere] == []


def test_each_text_holds_each_of_its_names(corpus: DemoCorpus) -> None:
    for example in corpus.train + corpus.valid + corpus.test:
        assert 1 <= len(example["triples"]) <= 3
        assert len(drugs([example])) == 1
        names = {name for subject, _, value in example["triples"] for name in (subject, value)}
        assert names.issuperset(example.get("keywords", []))
        for text in texts(example):
            assert all(re.search(rf"\b{re.escape(name)}\b", text) for name in names), text


def test_articles_follow_the_sound(corpus: DemoCorpus) -> None:
    prose = " ".join(example["text"] for example in corpus.train)
    for word, article in {
        "ACE": "an",
        "H2": "an",
        "SGLT2": "an",
        "oral": "an",
        "DPP-4": "a",
        "statin": "a",
    }.items():
        assert set(re.findall(rf"\b(an?) {word}\b", prose)) == {article}
