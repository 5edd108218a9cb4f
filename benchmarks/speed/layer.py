"""One attention layer, forward and backward, on a large random graph."""

from collections.abc import Iterator
from functools import partial

import torch
from torch import Tensor, nn
from torch_geometric.nn import TransformerConv

from benchmarks.speed.measure import Row, alternate, peak_megabytes
from graphs.nn import GraphAttention
from graphs.ops import attention_backend, sort_by_target

NODES, EDGES, HEADS, HEAD_CHANNELS = 20_000, 200_000, 4, 64


def layer_rows(device: torch.device, rounds: int = 9) -> Iterator[Row]:
    torch.manual_seed(0)
    channels = HEADS * HEAD_CHANNELS
    x = torch.randn(NODES, channels, device=device, requires_grad=True)
    grad, unsorted = torch.randn_like(x), torch.randint(NODES, (2, EDGES), device=device)
    presorted, order = sort_by_target(unsorted, NODES)
    ours, peer = (
        GraphAttention(channels, HEADS).to(device),
        TransformerConv(channels, HEAD_CHANNELS, HEADS).to(device),
    )

    def run(layer: nn.Module, edge_index: Tensor, _: int = 0) -> None:
        torch.autograd.grad(layer(x, edge_index), (x, *layer.parameters()), grad)

    contenders = {
        "ours": partial(run, ours, presorted),
        "peer": partial(run, peer, unsorted[:, order]),
        "unsorted": partial(run, ours, unsorted),
    }
    seconds = alternate(contenders, rounds)
    work, name = f"attention layer ({attention_backend(device)})", "TransformerConv"
    yield Row.of(f"{work}, edges sorted", name, seconds["ours"], seconds["peer"], 4 if x.is_cpu else 3)
    yield Row.of(f"{work}, sort included", name, seconds["unsorted"], seconds["peer"], None)
    mine, theirs = ([peak_megabytes(contenders[key], device)] for key in ("unsorted", "peer"))
    yield Row.of(f"{work}, peak memory", name, mine, theirs, 3 if x.is_cpu else None, "MB")
