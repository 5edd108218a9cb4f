import torch

from graphs import KnowledgeGraph, LeviTransform
from graphs.nn import GraphAttention, GraphEncoder


def compiled(module):
    """`fullgraph` makes a graph break an error."""
    torch.compiler.reset()
    return torch.compile(module, backend="aot_eager", fullgraph=True, dynamic=True)


def assert_same(fast, module, x, *inputs):
    outs = [run(x, *inputs) for run in (fast, module)]
    grads = [torch.autograd.grad(out.sin().sum(), (x, *module.parameters())) for out in outs]
    torch.testing.assert_close(*outs)
    torch.testing.assert_close(*grads)


def test_the_layer_compiles_without_a_break(device):
    torch.manual_seed(0)
    layer, x = GraphAttention(8, heads=2).to(device), torch.randn(5, 8, device=device, requires_grad=True)
    edge_index = torch.randint(5, (2, 17), device=device)
    assert_same(compiled(layer), layer, x, edge_index)


def test_the_encoder_compiles_once_for_all_sizes(device):
    torch.manual_seed(0)
    encoder = GraphEncoder(8, 1, "edge-attention").to(device)
    fast = compiled(encoder)
    for size, stance in [(3, "default"), (7, "fail_on_recompile"), (2, "fail_on_recompile")]:
        graph = KnowledgeGraph((str(node), "precedes", str(node + 1)) for node in range(size))
        data = LeviTransform()(graph.to_data()).to(device)
        with torch.compiler.set_stance(stance):
            assert_same(
                fast, encoder, torch.randn(data.num_nodes, 8, device=device, requires_grad=True), data
            )
