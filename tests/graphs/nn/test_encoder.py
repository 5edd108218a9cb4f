from functools import partial

import pytest
import torch
from torch import nn
from torch_geometric import EdgeIndex
from torch_geometric import nn as pyg
from torch_geometric.data import Batch

from graphs import EdgeType, KnowledgeGraph, LeviTransform
from graphs.nn import GraphAttention, GraphEncoder, LayerError

PLAIN = KnowledgeGraph([("a", "p", "b"), ("b", "q", "c")]).to_data()
DATA = LeviTransform()(PLAIN)
X = torch.randn(DATA.num_nodes, 8, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize(
    ("layer", "used"),
    [
        (pyg.GraphConv, ["edge_index"]),
        (pyg.GATv2Conv, ["edge_index", "edge_attr"]),
        (pyg.ResGatedGraphConv, ["edge_index", "edge_attr"]),
        (pyg.RGATConv, ["edge_index", "edge_type", "edge_attr"]),
        (pyg.CGConv, ["edge_index"]),
        (pyg.GeneralConv, ["edge_index"]),
        (pyg.FiLMConv, ["edge_index", "edge_type"]),
        (pyg.GENConv, ["edge_index", "edge_attr"]),
        (partial(pyg.GATConv, heads=2, concat=False), ["edge_index", "edge_attr"]),
        (GraphAttention, ["edge_index", "edge_attr"]),
        (lambda width: GraphAttention(width), ["edge_index"]),
        (lambda width: pyg.GATv2Conv(width, width), ["edge_index"]),
        (lambda channels: pyg.TransformerConv(channels, channels), ["edge_index"]),
        (lambda channels: pyg.SAGEConv(-1, channels), ["edge_index"]),
        (lambda channels: pyg.GPSConv(channels, pyg.GCNConv(channels, channels)), ["edge_index"]),
    ],
)
def test_ordinary_convs_work_unchanged_and_keep_graphs_apart(layer, used):
    encoder = GraphEncoder(8, 2, layer).eval()
    assert encoder.used_edge_inputs() == used
    together = encoder(torch.cat([X, -X]), Batch.from_data_list([DATA, DATA]))
    torch.testing.assert_close(together[: len(X)], encoder(X, DATA), atol=1e-5, rtol=1e-4)


def test_a_layer_gets_what_it_names_and_edges_sorted_once():
    built, called = [], []

    class Spy(nn.Module):
        def __init__(self, in_channels, out_channels, num_relations, edge_dim, flavour):
            super().__init__()
            built.append((in_channels, out_channels, num_relations, edge_dim, flavour))

        def forward(self, x, edge_index, batch, edge_type):
            called.append((edge_index, edge_type, batch))
            return x

    GraphEncoder(8, 2, Spy, {"flavour": "mint"}, edge_dim=5)(X, DATA)
    assert built == [(8, 8, len(EdgeType), 5, "mint")] * 2
    (edge_index, edge_type, batch), (again, _, _) = called
    assert again is edge_index
    assert isinstance(edge_index, EdgeIndex)
    assert edge_index.is_sorted_by_col
    assert (edge_type == EdgeType.SELF_LOOP).equal(edge_index.as_tensor().diff(dim=0)[0] == 0)
    assert batch.tolist() == [0] * len(X)


@pytest.mark.parametrize(
    ("layer", "options", "message"),
    [
        (pyg.GATConv, {"heads": 2}, "width must be 8"),
        ("gatv3", {}, "choose from attention"),
        ("attention", {"haeds": 2}, "haeds"),
        ("attention", {"heads": 3}, "3 heads"),
        (pyg.GCNConv(8, 8), {}, "a class or a function"),
    ],
)
def test_a_layer_that_does_not_fit_is_a_clear_error(layer, options, message):
    with pytest.raises(LayerError, match=message):
        GraphEncoder(8, 1, layer, options)(X, DATA)


def test_an_untransformed_graph_is_refused():
    with pytest.raises(ValueError, match="LeviTransform"):
        GraphEncoder(8, 1)(X[:3], PLAIN)


def test_global_attention_crosses_missing_edges():
    x = X.clone().requires_grad_()
    (grad,) = torch.autograd.grad(GraphEncoder(8, 1, "none", global_heads=2)(x, DATA)[0, 0], x)
    assert (grad.abs().sum(dim=1) > 0).all()


def test_pool_takes_the_global_node_or_else_the_mean():
    without = LeviTransform(global_node=False)
    batch = Batch.from_data_list([DATA, without(PLAIN), without(KnowledgeGraph().to_data())])
    pooled = GraphEncoder(8, 1).pool(torch.cat([X, X[:-1]]), batch)
    torch.testing.assert_close(pooled, torch.stack([X[-1], X[:-1].mean(dim=0), torch.zeros(8)]))


def test_attention_weights_line_up_with_the_edges_given():
    layer = GraphAttention(8, heads=2)
    _, (edge_index, weights) = layer(X, DATA.edge_index, return_attention_weights=True)
    assert edge_index is DATA.edge_index
    torch.testing.assert_close(
        torch.zeros(len(X), 2).index_add(0, edge_index[1], weights), torch.ones(len(X), 2)
    )
