import pytest
import torch

from graphs.ops import adjacency, edge_attention, sort_by_target


@pytest.fixture(
    params=[("csr", "cpu"), ("gather", "cpu"), pytest.param(("gather", "cuda"), marks=pytest.mark.cuda)]
)
def where(request):
    return request.param


def problem(device, nodes=7, edges=30, heads=3, channels=4, dtype=torch.float64):
    """Unsorted edges with repeats and loops; the last node has none."""
    torch.manual_seed(0)
    shapes = [(nodes, heads, channels)] * 3 + [(edges, heads)]
    tensors = [torch.randn(shape, dtype=dtype, device=device, requires_grad=True) for shape in shapes]
    return tensors, torch.randint(nodes - 1, (2, edges), device=device)


def dense_attention(query, key, value, bias, edge_index):
    source, target = edge_index
    # Repeated edges add up, so the adjacency holds the sum of their exponentiated biases.
    adjacency = bias.new_zeros(len(query), len(query), query.size(1)).index_put(
        (target, source), bias.exp(), True
    )
    scores = torch.einsum("ihd,jhd->ijh", query, key) / query.size(2) ** 0.5
    totals = (scores.exp() * adjacency).sum(dim=1, keepdim=True).clamp(min=1e-30)
    out = torch.einsum("ijh,jhd->ihd", scores.exp() * adjacency / totals, value)
    return out, (scores.exp() / totals)[target, source] * bias.exp()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(("nodes", "edges", "heads"), [(7, 30, 3), (3, 40, 1), (40, 5, 2)])
def test_equals_dense_attention_in_values_and_gradients(where, dtype, nodes, edges, heads):
    backend, device = where
    tensors, edge_index = problem(device, nodes, edges, heads, dtype=dtype)
    out, weights = edge_attention(*tensors[:3], edge_index, tensors[3], backend=backend)
    expected, expected_weights = dense_attention(*tensors, edge_index)
    grad = torch.randn_like(out)
    torch.testing.assert_close((out, weights), (expected, expected_weights))
    torch.testing.assert_close(
        torch.autograd.grad(out, tensors, grad), torch.autograd.grad(expected, tensors, grad)
    )


def test_dropout_drops_and_has_the_right_gradient(where):
    backend, device = where
    tensors, edge_index = problem(device, nodes=4, edges=8, heads=2, channels=2)

    def attend(query, key, value, bias, dropout=0.5):
        torch.manual_seed(1)
        return edge_attention(query, key, value, edge_index, bias, dropout, backend)[0]

    assert not attend(*tensors).allclose(attend(*tensors, dropout=0.0))
    assert torch.autograd.gradcheck(attend, tensors, nondet_tol=1e-9)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("edges", [0, 30])
def test_finite_for_huge_scores_half_precision_and_no_edges(where, dtype, edges):
    backend, device = where
    (query, key, value, _), edge_index = problem(device, edges=edges, dtype=dtype)
    out, _ = edge_attention(query * 300, key * 300, value, edge_index, backend=backend)
    assert out.dtype == dtype
    assert out.isfinite().all()
    assert not out[-1].any()
    assert all(grad.isfinite().all() for grad in torch.autograd.grad(out.sum(), (query, key, value)))


@pytest.mark.parametrize("backend", ["csr", "gather"])
def test_nothing_saved_for_the_backward_pass_has_edges_times_channels_elements(backend):
    sizes = []
    (query, key, value, bias), edge_index = problem("cpu", nodes=20, edges=300, heads=2, channels=16)
    with torch.autograd.graph.saved_tensors_hooks(lambda x: sizes.append(x.numel()) or x, lambda x: x):
        edge_attention(query, key, value, edge_index, bias, 0.1, backend)
    assert 0 < max(sizes) < 300 * 16


@pytest.mark.parametrize(("backend", "gathers"), [("csr", False), ("gather", True)])
def test_the_cpu_kernels_never_allocate_edges_times_channels(backend, gathers):
    (query, key, value, _), edge_index = problem("cpu", nodes=20, edges=3000, heads=2, channels=64)
    with torch.profiler.profile(profile_memory=True) as profile:
        edge_attention(query, key, value, edge_index, backend=backend)[0].sum().backward()
    largest = max(event.self_cpu_memory_usage for event in profile.events())
    assert (largest >= 3000 * 64 * query.element_size()) == gathers


def test_sorted_edges_are_folded_once_and_serve_inference_and_training(monkeypatch):
    (query, key, value, _), edge_index = problem("cpu")
    edges, _ = sort_by_target(edge_index, len(query))
    builds, build = [], adjacency._build
    monkeypatch.setattr(adjacency, "_build", lambda *args: builds.append(1) or build(*args))
    with torch.inference_mode():
        expected = edge_attention(query, key, value, edges)[0]
    for _ in range(3):
        out = edge_attention(query, key, value, edges)[0]
        out.sum().backward()
    torch.testing.assert_close(out, expected)
    assert len(builds) == 2


def test_an_edge_to_a_missing_node_is_refused():
    with pytest.raises(ValueError, match="outside"):
        edge_attention(*[torch.ones(2, 1, 1)] * 3, torch.tensor([[2], [0]]))
