"""Triton kernels for CUDA: they read fp32, bf16 or fp16, and add up in fp32.

Work is divided by entries and not by rows, so a node with very many edges does not delay the others.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

from graphs.ops.adjacency import Entries

# How many entries a program reads at once.
DOT_TILE, SUM_TILE = 32, 16
# The most entries that one program of the sum takes.
PIECE = 128


def dot(left: Tensor, right: Tensor, entries: Entries) -> Tensor:
    _refuse_double(left)
    count, channels = len(entries.rows), left.size(1)
    out = left.new_empty(count, dtype=torch.float32)
    with torch.cuda.device_of(left):
        dot_kernel[(triton.cdiv(count, DOT_TILE),)](
            left, right, entries.rows, entries.columns, out, count, *_sizes(channels, DOT_TILE)
        )
    return out


def weighted_sum(weights: Tensor, dense: Tensor, entries: Entries) -> Tensor:
    """Cuts the entries at each row's start and at each multiple of `PIECE`, and sums every piece alone."""
    _refuse_double(dense)
    num_rows, channels = dense.shape
    num_cuts = triton.cdiv(len(weights), PIECE)
    out = dense.new_empty(num_rows, channels, dtype=torch.float32)
    partial_sums = dense.new_empty(num_cuts, channels, dtype=torch.float32)
    with torch.cuda.device_of(dense):
        sum_kernel[(num_rows + num_cuts,)](
            weights,
            dense,
            *entries[:3],
            out,
            partial_sums,
            num_rows,
            PIECE,
            *_sizes(channels, SUM_TILE),
            num_warps=1,
        )
    # torch adds the pieces up, in place of atomics in the kernel, so that its deterministic mode applies.
    return out.index_add_(0, entries.rows[::PIECE], partial_sums)


def _sizes(channels: int, tile: int) -> tuple[int, int, int]:
    return channels, triton.next_power_of_2(channels), tile


def _refuse_double(x: Tensor) -> None:
    if x.dtype == torch.float64:
        raise ValueError("the Triton kernels add up in single precision, so they do not take float64")


@triton.jit
def dot_kernel(
    left: tl.tensor,
    right: tl.tensor,
    rows: tl.tensor,
    columns: tl.tensor,
    out: tl.tensor,
    count: int,
    CHANNELS: tl.constexpr,
    WIDTH: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    entry = tl.program_id(0).to(tl.int64) * TILE + tl.arange(0, TILE)
    channel = tl.arange(0, WIDTH)[None, :]
    real = entry < count
    mask = real[:, None] & (channel < CHANNELS)
    row = tl.load(rows + entry, mask=real, other=0)[:, None]
    column = tl.load(columns + entry, mask=real, other=0)[:, None]
    first = tl.load(left + row * CHANNELS + channel, mask=mask, other=0.0).to(tl.float32)
    second = tl.load(right + column * CHANNELS + channel, mask=mask, other=0.0).to(tl.float32)
    tl.store(out + entry, tl.sum(first * second, axis=1), mask=real)


@triton.jit
def sum_kernel(
    weights: tl.tensor,
    dense: tl.tensor,
    pointers: tl.tensor,
    rows: tl.tensor,
    columns: tl.tensor,
    out: tl.tensor,
    partial_sums: tl.tensor,
    num_rows: int,
    PIECE: tl.constexpr,
    CHANNELS: tl.constexpr,
    WIDTH: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    piece = tl.program_id(0).to(tl.int64)
    if piece < num_rows:  # From a row's start up to the first cut.
        row = piece
        start = tl.load(pointers + row)
        cut = (start + PIECE - 1) // PIECE * PIECE
        destination = out + row * CHANNELS
    else:  # From a cut up to the next.
        start = (piece - num_rows) * PIECE
        row = tl.load(rows + start)
        cut = start + PIECE
        destination = partial_sums + (piece - num_rows) * CHANNELS
    end = tl.minimum(cut, tl.load(pointers + row + 1))

    channel = tl.arange(0, WIDTH)
    total = tl.zeros((WIDTH,), tl.float32)
    while start < end:
        entry = start + tl.arange(0, TILE)
        real = entry < end
        weight = tl.load(weights + entry, mask=real, other=0.0)[:, None]
        column = tl.load(columns + entry, mask=real, other=0)[:, None]
        mask = real[:, None] & (channel[None, :] < CHANNELS)
        values = tl.load(dense + column * CHANNELS + channel[None, :], mask=mask, other=0.0)
        total += tl.sum(weight * values.to(tl.float32), axis=0)
        start += TILE
    tl.store(destination + channel, total, mask=channel < CHANNELS)
