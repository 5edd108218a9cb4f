import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text import Example

TRIPLE = ["celecoxib", "treats", "pain"]
NAMES = st.text(min_size=1).filter(str.strip)


def test_names_are_stripped_and_null_is_absent():
    example = Example(triples=[[" a ", "r", "b\n"]], keywords=None, text=" One. ", group=" ", id=None)
    assert example.to_dict() == {"triples": [["a", "r", "b"]], "text": ["One."]}
    assert example.group is None


def test_two_entities_may_share_a_name():
    example = Example(
        triples=[["Q1", "near", "Q2"], ["Q2", "in", "Texas"]],
        entities=["Ohio", "Q1"],
        labels={"Q1": "Paris", "Q2": "Paris"},
    )
    assert example.names == ("Paris", "Paris", "Texas", "Ohio")
    assert (example.label("Q1"), example.label("Ohio")) == ("Paris", "Ohio")


@pytest.mark.parametrize(
    "triple",
    [
        "celecoxib | treats | pain",
        {"Tail": "pain", "head": "celecoxib", "relation": "treats"},
        {"subject": "celecoxib", "predicate": "treats", "object": "pain", "source": "a trial"},
    ],
)
def test_other_ways_to_write_a_triple(triple):
    assert Example(triples=[triple]) == Example(triples=[TRIPLE])


def test_a_separate_accent_makes_no_second_name():
    assert Example(entities=["cafe\u0301", "caf\u00e9"]).names == ("caf\u00e9",)


def test_numbers_are_values():
    assert Example(id=0, triples=[["a", "dose", 2.5]]).to_dict() == {
        "id": "0",
        "triples": [["a", "dose", "2.5"]],
    }


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": "Only a text."}, "no input"),
        ({"keywords": "pain"}, "expected a list, got 'pain'"),
        ({"triples": ["abc"]}, "triple 1 is not [subject, relation, object]: 'abc'"),
        ({"triples": [TRIPLE, ["a", "b"]]}, "triple 2 is not"),
        ({"triples": [{"x": "a", "y": "b", "z": "c"}]}, "triple 1 is not"),
        ({"triples": [["a", " ", "c"]]}, "triple 1: a name is empty"),
        ({"triples": [["a", "b", None]]}, "triple 1: expected text, got null"),
        ({"keywords": [True]}, "expected text, got True"),
        ({"keywords": [float("nan")]}, "expected text, got nan"),
        ({"keywords": ["a\ud83d"]}, "lone surrogate"),
        ({"keywords": ["a"], "links": [{"keyword": "\ud83d"}]}, "lone surrogate"),
        ({"keywords": ["a"], "labels": ["a"]}, "expected a map"),
        ({"tripels": [TRIPLE]}, "unknown key 'tripels': did you mean 'triples'?"),
        ({"keywords": ["a"], "texts": ["b"]}, "did you mean 'text'?"),
        ({"keywords": ["a"], "label": {"a": "b"}}, "did you mean 'labels'?"),
        ({"keywords": ["a"], "gruop": "b"}, "did you mean 'group'?"),
    ],
)
def test_bad_fields(fields, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        Example(**fields)


@pytest.mark.parametrize("key", ["context", "idx", "pmid", "n_triples", "test", "title", "source"])
def test_metadata_is_no_misspelling(key):
    assert Example(triples=[TRIPLE], **{key: 1}) == Example(triples=[TRIPLE])


@given(st.lists(st.tuples(NAMES, NAMES, NAMES), min_size=1), st.lists(st.text()))
def test_to_dict_round_trips(triples, text):
    example = Example(triples=triples, text=text)
    assert Example(**example.to_dict()) == example


def test_the_graph_has_distinct_triples_and_follows_a_copy():
    example = Example(
        triples=[("q1", "treats", "pain")] * 2, entities=["pain", "gout"], labels={"q1": "aspirin"}
    )
    graph = example.graph
    assert graph.triples == (("q1", "treats", "pain"),)
    assert graph.lone_entities == ("gout",)
    assert [graph.label(key) for key in graph.entities] == ["aspirin", "pain", "gout"]
    assert example.model_copy(update={"triples": ()}).graph.entities == ("pain", "gout")


def test_reading_a_graph_imports_neither_torch_nor_networkx():
    code = (
        "import sys, kg2text; kg2text.read_examples([{'triples': ['a | r | b']}])[0].graph;"
        "sys.exit(bool({'torch', 'networkx'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
