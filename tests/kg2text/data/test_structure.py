from collections import Counter

import networkx as nx
import pytest

from kg2text.data.structure.grammar import read, share_right
from kg2text.data.structure.tasks import TASKS, examples_of

REFERENCE = "Ka likes Lo. Mi is owned by Ka."


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("Ka owns Mi. Lo is liked by Ka.", 1),
        ("Ka likes Lo. Ka is owned by Mi.", 1 / 2),
        ("Ka likes Lo.", 1 / 2),
        ("Ka likes Lo. Ka likes Lo.", 1 / 2),
        ("Ka likes Lo. Ka owns Mi. Ka owns Mi.", 2 / 3),
        ("Ka likes Lo. Ka owns Mi. Ka", 2 / 3),
        ("", 0),
    ],
)
def test_only_the_same_facts_once_each_are_exactly_right(text, share):
    assert share_right(text, REFERENCE) == share


@pytest.mark.parametrize(("task", "hops"), [("two hops", 2), ("three hops", 3)])
def test_an_owner_controls_the_end_of_its_path(task, hops):
    for example in examples_of(TASKS[task], 20, "seed"):
        ((owner, _, end),) = read(example.text[0])
        paths = nx.DiGraph((s, o) for s, relation, o in example.triples if relation != "sees")
        assert nx.shortest_path_length(paths, owner, end) == hops
        assert (owner, "owns") in {triple[:2] for triple in example.triples}


def test_a_count_is_the_number_of_neighbours():
    for example in examples_of(TASKS["counting"], 20, "seed"):
        counts = {
            hub: ["one", "two", "three", "four", "five"].index(n) + 1 for hub, _, n in read(example.text[0])
        }
        assert counts == Counter(subject for subject, relation, _ in example.triples if relation == "knows")
