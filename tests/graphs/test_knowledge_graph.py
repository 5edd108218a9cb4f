import networkx as nx
import pytest
import torch
from torch_geometric.data import Data

from graphs import KnowledgeGraph, LeviTransform

GRAPH = KnowledgeGraph(
    [("q1", "treats", "pain"), ("q2", "treats", "pain"), ("q1", "causes", "pain"), ("q1", "is", "q1")],
    entities=["ibuprofen", "pain"],
    labels={"q1": "aspirin", "q2": "aspirin"},
)


def test_to_data_keeps_order_lone_entities_and_namesakes():
    data = GRAPH.to_data()
    assert data.num_nodes == 4
    assert data.key == ["q1", "pain", "q2", "ibuprofen"]
    assert data.label == ["aspirin", "pain", "aspirin", "ibuprofen"]
    assert data.edge_index.tolist() == [[0, 2, 0, 0], [1, 1, 1, 0]]
    assert [data.relation_label[r] for r in data.edge_type] == ["treats", "treats", "causes", "is"]


@pytest.mark.parametrize("graph", [GRAPH, KnowledgeGraph(), KnowledgeGraph(entities=["a"])])
def test_round_trips(graph):
    assert KnowledgeGraph.from_data(graph.to_data()) == graph
    assert KnowledgeGraph.from_networkx(graph.to_networkx()) == graph


def test_graphs_that_differ_are_unequal():
    assert KnowledgeGraph([("a", "p", "b")]) != KnowledgeGraph([("b", "p", "a")])
    assert KnowledgeGraph(entities=["a"]) != KnowledgeGraph(entities=["a"], labels={"a": "b"})


def test_networkx_edges_may_name_their_relation_in_other_ways():
    graph = nx.MultiDiGraph([("a", "b", {"predicate": "p", "label": "shown"}), ("a", "b", {"label": "q"})])
    graph.add_edge("a", "b", key="r")
    assert KnowledgeGraph.from_networkx(graph).relations == ("p", "q", "r")


def test_repeated_triples_count_once():
    assert KnowledgeGraph([("a", "p", "b"), ["a", "p", "b"]]).triples == (("a", "p", "b"),)


def test_unnamed_data_is_named_by_number():
    data = Data(edge_index=torch.tensor([[1], [0]]), edge_type=torch.tensor([7]), num_nodes=3)
    assert KnowledgeGraph.from_data(data) == KnowledgeGraph([("1", "7", "0")], ["2"])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: KnowledgeGraph(("abc", "def", "ghi")), "three strings"),
        (lambda: KnowledgeGraph([("a", "b")]), "three strings"),
        (lambda: KnowledgeGraph([("a", "b", None)]), "three strings"),
        (lambda: KnowledgeGraph(entities="aspirin"), "list of names"),
        (lambda: KnowledgeGraph.from_networkx(nx.Graph([(1, 2)])), "undirected"),
        (lambda: KnowledgeGraph.from_networkx(nx.DiGraph([(1, 2)])), "no 'relation'"),
        (lambda: KnowledgeGraph.from_data(LeviTransform()(GRAPH.to_data())), "transformed"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(ValueError, match=message):
        build()
