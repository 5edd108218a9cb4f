import sys
from types import ModuleType, SimpleNamespace

import pytest
import torch

from graphs.ops import scatter, scatter_backend, scatter_backends, scatter_softmax

REDUCTIONS = {"sum": torch.sum, "mean": torch.mean, "max": torch.amax}


@pytest.fixture(params=["torch", "torch_scatter"])
def backend(request):
    if request.param not in scatter_backends():
        pytest.skip("torch-scatter is not installed")
    return request.param


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("dim", [0, 1, -1])
def test_values_and_gradients_equal_a_loop_over_groups(backend, device, reduce, dim):
    torch.manual_seed(0)
    src = torch.randn(5, 5, 5, device=device, requires_grad=True)
    index = torch.tensor([2, 0, 2, 2, 0], device=device)
    first, third = (REDUCTIONS[reduce](src.movedim(dim, 0)[index == group], 0) for group in (0, 2))
    expected = torch.stack([first, 0 * first, third, 0 * first], dim)

    out = scatter(src, index, 4, dim, reduce, backend)
    grad = torch.randn_like(out)
    torch.testing.assert_close(out, expected)
    torch.testing.assert_close(torch.autograd.grad(out, src, grad), torch.autograd.grad(expected, src, grad))


def test_an_index_per_element(backend, device):
    src, index = torch.tensor([[1.0, 2, 4], [8, 16, 32]]), torch.tensor([[0, 0, 2], [1, 2, 1]])
    out = scatter(src.to(device), index.to(device), 3, dim=1, backend=backend)
    assert out.tolist() == [[3, 0, 4], [0, 40, 16]]


def test_softmax_survives_huge_scores(device):
    scores, index = torch.tensor([1e30, -1e30, 1e30, -1e30]), torch.tensor([0, 0, 0, 2])
    assert scatter_softmax(scores.to(device), index.to(device), 3).tolist() == [0.5, 0, 0.5, 1]


@pytest.mark.parametrize(("cuda_version", "expected"), [(-1, "torch"), (12080, "torch_scatter")])
def test_cuda_uses_torch_scatter_only_if_it_was_built_for_cuda(monkeypatch, request, cuda_version, expected):
    monkeypatch.setitem(sys.modules, "torch_scatter", ModuleType("torch_scatter"))
    monkeypatch.setattr(torch.ops, "torch_scatter", SimpleNamespace(cuda_version=lambda: cuda_version))
    monkeypatch.setattr(torch, "are_deterministic_algorithms_enabled", lambda: False)
    scatter_backends.cache_clear()
    request.addfinalizer(scatter_backends.cache_clear)
    assert scatter_backend(torch.device("cuda")) == expected
    assert scatter_backend(torch.device("cpu")) == "torch"


def test_unknown_backend():
    with pytest.raises(ValueError, match="not among torch"):
        scatter(torch.ones(1), torch.zeros(1, dtype=torch.long), 1, backend="numpy")
