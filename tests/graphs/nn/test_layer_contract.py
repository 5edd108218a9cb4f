"""What the encoder promises with every layer."""

import pytest
import torch
from torch_geometric.data import Batch

from graphs import KnowledgeGraph, LeviTransform
from graphs.nn import LAYERS, GraphEncoder

CHANNELS = 16
pytestmark = pytest.mark.parametrize("layer", LAYERS)


def levi(*triples):
    # Entities first, so that a node keeps its number when a triple is turned round.
    data = KnowledgeGraph(entities=["a", "b", "c", "lone"]).to_data()
    data.edge_index = torch.tensor([[s for s, _ in triples], [o for _, o in triples]])
    data.edge_type, data.relation_label = torch.zeros(len(triples), dtype=torch.long), ["p"]
    return LeviTransform()(data)


def encoder_and_input(layer, data, **options):
    torch.manual_seed(0)
    return GraphEncoder(CHANNELS, 2, layer, **options).eval(), torch.randn(data.num_nodes, CHANNELS)


@pytest.mark.parametrize("global_heads", [0, 2])
def test_batched_equals_alone(layer, global_heads, device):
    graphs = [levi((0, 1)), LeviTransform()(KnowledgeGraph().to_data()), levi((0, 1), (1, 1), (2, 1))]
    batch = Batch.from_data_list(graphs).to(device)
    encoder, x = (part.to(device) for part in encoder_and_input(layer, batch, global_heads=global_heads))
    alone = [encoder(x[batch.batch == number], graph.to(device)) for number, graph in enumerate(graphs)]
    torch.testing.assert_close(encoder(x, batch), torch.cat(alone), atol=1e-5, rtol=1e-4)


def test_node_and_edge_order_do_not_matter(layer):
    data = levi((0, 1), (1, 2), (2, 0))
    encoder, x = encoder_and_input(layer, data)
    nodes, edges = torch.randperm(data.num_nodes), torch.randperm(data.num_edges)
    moved = data.clone()
    moved.node_type, moved.edge_type = data.node_type[nodes], data.edge_type[edges]
    moved.edge_index = nodes.argsort()[data.edge_index[:, edges]]
    torch.testing.assert_close(encoder(x[nodes], moved), encoder(x, data)[nodes], atol=1e-5, rtol=1e-4)


def test_gradients_reach_the_neighbours(layer):
    data = levi((0, 1))
    encoder, x = encoder_and_input(layer, data)
    relation = data.label.index("p")
    (grad,) = torch.autograd.grad(encoder(x.requires_grad_(), data)[relation, 0], x)
    assert bool(grad[0].abs().sum() > 0) == (layer != "none")


def test_swapping_subject_and_object_changes_the_output(layer):
    encoder, x = encoder_and_input(layer, levi((0, 1)))
    changed = not encoder(x, levi((0, 1))).allclose(encoder(x, levi((1, 0))), atol=1e-4)
    assert changed == (layer != "none")


def test_declared_edge_inputs_are_the_ones_that_matter(layer):
    data = levi((0, 1), (1, 2))
    encoder, x = encoder_and_input(layer, data)
    retyped = data.clone()
    retyped.edge_type = data.edge_type.flip(0)
    reads_types = not encoder(x, data).allclose(encoder(x, retyped), atol=1e-5)
    assert reads_types == bool({"edge_type", "edge_attr"} & set(encoder.used_edge_inputs()))
    assert ("edge_index" in encoder.used_edge_inputs()) == (layer != "none")
