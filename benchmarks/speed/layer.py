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


def layer_rows(
    device: torch.device, rounds: int = 9, hub: bool = False, dtype: torch.dtype = torch.float32
) -> Iterator[Row]:
    """With `hub`, one node is joined to all others both ways, as a global node is."""
    torch.manual_seed(0)
    channels = HEADS * HEAD_CHANNELS
    mixed = dtype != torch.float32
    x = torch.randn(NODES, channels, device=device, requires_grad=True)
    grad = torch.randn_like(x)
    unsorted = torch.randint(NODES, (2, EDGES), device=device)
    if hub:
        unsorted[:, :NODES] = torch.stack([torch.arange(NODES), torch.zeros(NODES, dtype=torch.long)])
        unsorted[:, -NODES:] = unsorted[:, :NODES].flip(0)
    presorted, order = sort_by_target(unsorted, NODES)
    ours = GraphAttention(channels, HEADS).to(device)
    peer = TransformerConv(channels, HEAD_CHANNELS, HEADS).to(device)

    def run(layer: nn.Module, edge_index: Tensor, _: int = 0) -> None:
        with torch.autocast(device.type, dtype if mixed else None, enabled=mixed):
            out = layer(x, edge_index)
        torch.autograd.grad(out, (x, *layer.parameters()), grad.to(out.dtype))

    contenders = {
        "ours": partial(run, ours, presorted),
        "peer": partial(run, peer, unsorted[:, order]),
        "unsorted": partial(run, ours, unsorted),
    }
    seconds = alternate(contenders, rounds, device)
    variant = attention_backend(device)
    if hub:
        variant += ", hub"
    if mixed:
        variant += f", {dtype}"
    work, name = f"attention layer ({variant})", "TransformerConv"
    yield Row.of(f"{work}, edges sorted", name, seconds["ours"], seconds["peer"])
    yield Row.of(f"{work}, sort included", name, seconds["unsorted"], seconds["peer"])
    our_peak = peak_megabytes(contenders["unsorted"], device)
    their_peak = peak_megabytes(contenders["peer"], device)
    yield Row.of(f"{work}, peak memory", name, [our_peak], [their_peak], unit="MB")
