"""The Triton kernels against the reference: on a GPU, and without one in Triton's interpreter."""

import os
import subprocess
import sys

import pytest
import torch

from graphs.ops import attention_backend, edge_attention

triton = pytest.importorskip("triton")

# Triton chooses between its compiler and its interpreter once, when it is imported.
INTERPRETED = os.environ.get("TRITON_INTERPRET") == "1"


@pytest.fixture(params=["cpu" if INTERPRETED else pytest.param("cuda", marks=pytest.mark.cuda)])
def device(request):
    return request.param


def test_in_the_interpreter():
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", __file__, "-k", "cpu"]
    done = subprocess.run(command, env=os.environ | {"TRITON_INTERPRET": "1"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout  # Also not 0 if no test was selected.


def attend(backend, tensors, edge_index):
    torch.manual_seed(1)  # The same weights are dropped.
    out, weights = edge_attention(*tensors[:3], edge_index, tensors[3], 0.2, backend)
    grad = torch.arange(out.numel(), device=out.device).view_as(out).remainder(5).to(out.dtype) - 2
    return [x.float() for x in (out, weights, *torch.autograd.grad(out, tensors, grad))]


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float16, 4e-3), (torch.bfloat16, 3e-2)]
)
@pytest.mark.parametrize(
    ("nodes", "edges", "heads", "channels"), [(6, 300, 2, 5), (9, 4, 1, 32), (1, 1, 1, 1)]
)
def test_equals_the_reference(device, dtype, tolerance, nodes, edges, heads, channels):
    torch.manual_seed(0)
    edge_index = torch.randint(nodes, (2, edges), device=device)
    # A hub whose edges fill several pieces, both ways.
    edge_index[1, : edges // 2] = edge_index[0, edges // 2 :] = nodes // 2
    shapes = [(nodes, heads, channels)] * 3 + [(edges, heads)]
    tensors = [torch.randn(shape, device=device).to(dtype).requires_grad_() for shape in shapes]
    exact = [x.detach().float().requires_grad_() for x in tensors]
    torch.testing.assert_close(
        attend("triton", tensors, edge_index),
        attend("gather", exact, edge_index),
        atol=tolerance,
        rtol=tolerance,
    )


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_is_added_up_in_single(device, dtype):
    zeros = torch.zeros(2, 1, 2, device=device, dtype=dtype)
    edge_index = torch.zeros(2, 3000, device=device, dtype=torch.long)
    out, _ = edge_attention(zeros, zeros, zeros + 1, edge_index, backend="triton")
    assert out[:, 0, 0].tolist() == [1, 0]


@pytest.mark.parametrize("capability", [80, 90])
@pytest.mark.parametrize("dtype", ["fp32", "fp16", "bf16"])
def test_compiles_for_ampere_and_hopper(capability, dtype):
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    from graphs.ops.kernels import triton as module

    types = dict.fromkeys(("left", "right", "dense"), f"*{dtype}") | {"count": "i32", "num_rows": "i32"}
    types |= dict.fromkeys(("weights", "out", "partial_sums"), "*fp32")
    types |= dict.fromkeys(("pointers", "rows", "columns"), "*i64")
    for kernel, constants, warps in (
        (module.dot_kernel, {"TILE": module.DOT_TILE}, 4),
        (module.sum_kernel, {"TILE": module.SUM_TILE, "PIECE": module.PIECE}, 1),
    ):
        signature = {name: types.get(name, "constexpr") for name in kernel.arg_names}
        source = ASTSource(kernel, signature, constants | {"CHANNELS": 48, "WIDTH": 64})
        built = triton.compile(source, GPUTarget("cuda", capability, 32), {"num_warps": warps})
        assert f".target sm_{capability}" in built.asm["ptx"]
        assert built.asm["cubin"].startswith(b"\x7fELF")


def test_cuda_stays_on_stock_kernels_unless_asked(monkeypatch):
    monkeypatch.delenv("GRAPHS_TRITON", raising=False)
    assert attention_backend(torch.device("cuda")) == "gather"
    monkeypatch.setenv("GRAPHS_TRITON", "1")
    assert [attention_backend(torch.device(name)) for name in ("cuda", "cpu")] == ["triton", "csr"]
