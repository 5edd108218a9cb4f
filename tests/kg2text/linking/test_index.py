from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text.errors import UserError
from kg2text.linking import storage
from kg2text.linking.index import GraphIndex
from kg2text.linking.linker import Linker
from kg2text.linking.storage import load_index, save_index

ENTITIES = st.sampled_from("abcde")


@given(st.lists(st.tuples(ENTITIES, st.sampled_from("rs"), ENTITIES), min_size=1), st.sets(ENTITIES))
def test_between_equals_a_scan(triples, keys):
    index = GraphIndex.build(triples)
    expected = [t for t in dict.fromkeys(triples) if t[0] != t[2] and {t[0], t[2]} <= keys]
    assert index.between(keys & set(index.entities)) == expected


def test_sources_join_on_their_spellings_but_not_on_plurals(caplog):
    caplog.set_level("INFO", "kg2text")
    names = ["Type 2 diabetes", "diabetes type 2", "Diabetes, Type 2", "Crohn's disease", "CROHN DISEASE"]
    index = GraphIndex.build([(name, "r", "x") for name in [*names, "opioid", "Opioids"]])
    assert len(index.entities) == 5
    assert index.named(names[0]) == index.named(names[1]) == index.named(names[2])
    assert Linker(index).link("crohn disease")[1:] == ("Crohn's disease", 1, "alias")
    assert [note.rpartition(": ")[2] for note in caplog.messages] == ["3", "3"]


def test_aliases_add_names_and_join_entities(caplog):
    index = GraphIndex.build([("ASA", "is a", "salicylate"), ("aspirin", "treats", "pain"), ("ache",)])
    caplog.set_level("INFO", "kg2text")
    pairs = [
        ("asa", "aspirin"),
        ("pain", "dolor"),
        ("x", "y"),
        ("P", "pain"),
        ("p", "ache"),
        ("aspirin", "ASA"),
    ]
    linker = Linker(joined := index.with_aliases(pairs))
    assert [link and link.entity for link in map(linker.link, ["Dolor", "dolors", "P"])] == [
        "pain",
        "pain",
        None,
    ]
    assert joined.neighbourhood("aspirin") == [
        ("aspirin", "is a", "salicylate"),
        ("aspirin", "treats", "pain"),
    ]
    assert len(caplog.messages) == 3
    assert len(index.entities) == 5


def test_an_ambiguous_alias_is_left_out_even_if_the_graph_has_one_meaning():
    pairs = [("MTX", "methotrexate"), ("MTX", "mitoxantrone")]
    assert GraphIndex.build([("mitoxantrone",)]).with_aliases(pairs).named("MTX") == []


def test_a_neighbourhood_takes_relations_in_turn_whatever_the_order():
    triples = [("d", "treats", name) for name in "xyz"]
    triples += [("d", "class", "c"), ("e", "boosts", "d"), ("f", "treats", "z")]
    for seed in range(5):
        Random(seed).shuffle(triples)
        assert GraphIndex.build(triples).neighbourhood("d", 4) == [
            ("d", "class", "c"),
            ("d", "treats", "z"),
            ("e", "boosts", "d"),
            ("d", "treats", "x"),
        ]


def test_a_drugs_own_facts_come_before_those_of_the_drugs_under_it():
    own = [("omeprazole", "is a", "antacid"), *(("omeprazole", "treats", name) for name in "xyz")]
    other = ("esomeprazole", "is a", "omeprazole")
    assert GraphIndex.build([other, *own]).neighbourhood("omeprazole") == [*own, other]


def test_a_saved_index_links_the_same(tmp_path):
    index = GraphIndex.build([("q1", "treats", "Ulcer, Peptic"), ("高血压",)], {"q1": "omeprazole"})
    index = index.with_aliases([("Losec", "omeprazole")])
    save_index(index, tmp_path / "g")
    loaded = load_index(tmp_path / "g")
    for keyword in ("losec", "omeprazol", "peptic ulcers", "高血压"):
        assert Linker(loaded).link(keyword) == Linker(index).link(keyword) is not None
    assert (loaded.between(loaded.entities), loaded.labels) == (index.between(index.entities), index.labels)


def test_other_files_are_refused_and_never_unpickled(tmp_path):
    path = tmp_path / "g.npz"
    save_index(GraphIndex.build([("a", "r", "b")]), path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(UserError, match="damaged"):
        load_index(path)
    np.savez(path, format=np.array(storage.FORMAT, dtype=object))
    with pytest.raises(UserError, match="not a saved index"):
        load_index(path)
    np.savez(path, format=storage.FORMAT + 1)
    with pytest.raises(UserError, match=f"format {storage.FORMAT + 1}"):
        load_index(path)
