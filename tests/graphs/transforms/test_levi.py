from collections import Counter
from itertools import permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch_geometric.data import Batch, Data
from torch_geometric.loader import DataLoader
from torch_geometric.transforms import Compose

from graphs import EdgeType, KnowledgeGraph, LeviTransform, NodeType
from graphs.transforms import (
    GlobalNode,
    RelationNodes,
    ReverseEdges,
    ReverseRelationNodes,
    SelfLoops,
    ShuffleEdges,
    Symmetric,
    TokenNodes,
    TypedGraph,
)

names = st.sampled_from(["a", "b c", "d", "e f g", "h"])
triples = st.lists(st.tuples(names, st.sampled_from(["p", "q r"]), names), max_size=8)
graphs = st.builds(KnowledgeGraph, triples, st.lists(names, max_size=3))
ONE = KnowledgeGraph([("s", "p", "o")], ["z"]).to_data()
STEPS = [TypedGraph, RelationNodes, ReverseRelationNodes, GlobalNode, SelfLoops, ReverseEdges, Symmetric]


def edges(data):
    return Counter(zip(*data.edge_index.tolist(), data.edge_type.tolist(), strict=True))


def named_edges(data):
    node = list(zip(data.label, data.node_type.tolist(), strict=True))
    return Counter((node[s], node[t], kind) for s, t, kind in edges(data).elements())


def test_one_triple_exactly():
    data = LeviTransform()(ONE)
    assert data.label == ["s", "o", "z", "p", "p", ""]
    assert data.node_type.tolist() == [0, 0, 0, NodeType.RELATION, NodeType.REVERSE_RELATION, NodeType.GLOBAL]
    assert edges(data) == Counter(
        [
            (0, 3, EdgeType.SUBJECT_TO_RELATION),
            (3, 1, EdgeType.RELATION_TO_OBJECT),
            (1, 4, EdgeType.OBJECT_TO_REVERSE),
            (4, 0, EdgeType.REVERSE_TO_SUBJECT),
            *[(entity, 5, EdgeType.TO_GLOBAL) for entity in range(3)],
            *[(5, entity, EdgeType.FROM_GLOBAL) for entity in range(3)],
            *[(node, node, EdgeType.SELF_LOOP) for node in range(6)],
        ]
    )


@given(graphs)
def test_counts_hold_and_the_triples_can_be_read_back(graph):
    data, n, t = LeviTransform()(graph.to_data()), len(graph.entities), len(graph.triples)
    assert (data.num_nodes, data.num_edges) == (n + 2 * t + 1, 6 * t + 3 * n + 1)
    assert len(data.label) == len(data.node_type) == len(data.relation_ids) == data.num_nodes
    subject = {p: s for s, p, kind in edges(data) if kind == EdgeType.SUBJECT_TO_RELATION}
    found = [(subject[p], p, o) for p, o, kind in edges(data) if kind == EdgeType.RELATION_TO_OBJECT]
    assert [tuple(data.label[node] for node in triple) for triple in found] == list(graph.triples)


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), max_size=12))
def test_plain_data_counts_repeated_triples_once(rows):
    table = torch.tensor(rows, dtype=torch.long).view(-1, 3).t()
    data = LeviTransform()(Data(edge_index=table[:2], edge_type=table[2], num_nodes=4))
    relations = [row[2] for row in dict.fromkeys(rows)]
    assert data.relation_ids.tolist() == [-1] * 4 + relations * 2 + [-1]
    assert "label" not in data


def test_features_are_padded_and_follow_their_triples_while_targets_stay():
    data = LeviTransform(global_node=False)(
        Data(
            x=torch.ones(2, 3),
            y=torch.tensor([4, 5]),
            node_type=torch.tensor([8, 9]),
            edge_index=torch.tensor([[0], [1]]),
            edge_attr=torch.tensor([[7.0]]),
        )
    )
    assert data.x.sum(dim=1).tolist() == [3, 3, 0, 0]
    assert data.y.tolist() == [4, 5]
    assert data.entity_type.tolist() == [8, 9, -1, -1]
    assert data.edge_attr.flatten().tolist() == [7] * 4 + [0] * 4


@pytest.mark.parametrize("step", [*STEPS, LeviTransform, TokenNodes, ShuffleEdges])
@pytest.mark.parametrize("typed_first", [False, True])
def test_each_step_works_alone_and_leaves_its_input(step, typed_first):
    data = KnowledgeGraph([("a b", "p", "c"), ("c", "q", "c")], ["z"]).to_data()
    data = TypedGraph()(data) if typed_first else data
    before = repr(data.to_dict())
    out = step()(data)
    assert repr(data.to_dict()) == before
    assert out.validate()
    assert (len(out.label), len(out.node_type), len(out.edge_type)) == (*[out.num_nodes] * 2, out.num_edges)


@pytest.mark.parametrize("step", [*STEPS, LeviTransform, TokenNodes])
def test_a_second_application_changes_nothing(step):
    assert edges(step()(step()(ONE))) == edges(step()(ONE))


def test_steps_compose_in_any_order():
    for order in permutations([RelationNodes(), ReverseRelationNodes(), GlobalNode()]):
        assert named_edges(Compose([*order, SelfLoops()])(ONE)) == named_edges(LeviTransform()(ONE))


@given(graphs)
def test_symmetric_graph_has_each_edge_once_in_each_direction(graph):
    directed = {(s, t) for s, t, _ in edges(LeviTransform()(graph.to_data()))}
    pairs = LeviTransform(symmetric=True)(graph.to_data()).edge_index.t().tolist()
    assert sorted(map(tuple, pairs)) == sorted(directed | {(t, s) for s, t in directed})


def test_reverse_edges_keep_their_relation():
    data = ReverseEdges()(KnowledgeGraph([("a", "p", "b"), ("b", "q", "c")]).to_data())
    assert data.edge_index.tolist() == [[0, 1, 1, 2], [1, 2, 0, 1]]
    assert data.edge_relation_ids.tolist() == [0, 1, 0, 1]


@given(st.lists(graphs, min_size=1, max_size=4), st.booleans())
def test_batching_restores_every_field_and_no_edge_crosses_graphs(some, tokens):
    transform = Compose([LeviTransform(), TokenNodes()][: 1 + tokens])
    items = [transform(graph.to_data()) for graph in some]
    (batch,) = DataLoader(items, batch_size=4)
    assert batch.batch[batch.edge_index[0]].equal(batch.batch[batch.edge_index[1]])
    assert batch.relation_ids.equal(torch.cat([item.relation_ids for item in items]))
    for restored, item in zip(batch.to_data_list(), items, strict=True):
        assert (edges(restored), restored.label) == (edges(item), item.label)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (Data(edge_index=torch.tensor([[0], [2]]), num_nodes=2), "outside"),
        (Data(edge_index=torch.tensor([[0], [1]]), edge_type=torch.tensor([0, 0]), num_nodes=2), "edge_type"),
        (Batch.from_data_list([ONE, ONE]), "before batching"),
        (KnowledgeGraph(), "to_data"),
    ],
)
def test_bad_input_names_its_cause(data, message):
    with pytest.raises(ValueError, match=message):
        LeviTransform()(data)


@given(graphs)
def test_token_nodes_equal_a_plain_loop(graph):
    levi = LeviTransform()(graph.to_data())
    tokens, members = [], []
    for label in levi.label:
        words = label.split() or [""]
        members.append(range(len(tokens), len(tokens) + len(words)))
        tokens += words
    expected = Counter(
        (s, t, kind)
        for source, target, kind in edges(levi)
        for s in members[source]
        for t in members[target]
        if kind != EdgeType.SELF_LOOP or s == t
    )
    for s, t in (pair for nodes in members for pair in permutations(nodes, 2)):
        expected[s, t, EdgeType.TO_LATER_TOKEN if s < t else EdgeType.TO_EARLIER_TOKEN] += 1

    data = TokenNodes()(levi)
    assert (data.label, edges(data)) == (tokens, expected)
    assert data.position.tolist() == [place for nodes in members for place in range(len(nodes))]


@given(graphs, st.integers(0, 9))
def test_shuffling_keeps_degrees_and_merges_no_triples(graph, seed):
    data = graph.to_data()
    shuffled = ShuffleEdges(seed)(data)
    assert shuffled.edge_index.flatten().sort().values.equal(data.edge_index.flatten().sort().values)
    rewired = zip(*shuffled.edge_index.tolist(), shuffled.edge_relation_ids.tolist(), strict=True)
    assert len(set(rewired)) == len(graph.triples)


def test_shuffling_rewires_the_same_nodes_and_depends_on_seed_and_graph_alone():
    data = KnowledgeGraph([(f"e{i}", f"p{i}", f"e{i + 1}") for i in range(8)]).to_data()
    shuffled = ShuffleEdges()(data)
    assert not shuffled.edge_index.equal(data.edge_index)
    assert shuffled.edge_index.flatten().bincount().equal(data.edge_index.flatten().bincount())
    assert shuffled.edge_index.equal(ShuffleEdges()(data).edge_index)
    assert not shuffled.edge_index.equal(ShuffleEdges(seed=1)(data).edge_index)
    with pytest.raises(ValueError, match="before any other"):
        ShuffleEdges()(LeviTransform()(data))
