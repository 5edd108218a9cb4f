"""Timing contenders in turn, so that a change in the machine's pace meets them all alike."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

import torch

SIDE = 2048
MATMUL_FLOPS = 2 * SIDE**3


class Row(NamedTuple):
    """`ours` and `theirs` are medians in `unit`; `ratio` is the median over rounds, and higher is better."""

    work: str
    peer: str
    ours: float
    theirs: float
    unit: str
    ratio: float
    target: float | None

    @classmethod
    def of(
        cls,
        work: str,
        peer: str,
        ours: Sequence[float],
        theirs: Sequence[float],
        target: float | None,
        unit: str = "s",
    ) -> "Row":
        ratio = median(other / mine for mine, other in zip(ours, theirs, strict=True))
        mine, other = (float(f"{median(values):.3g}") for values in (ours, theirs))
        return cls(work, peer, mine, other, unit, round(ratio, 3), target)

    @property
    def met(self) -> bool | None:
        return None if self.target is None else self.ratio >= self.target


def alternate(contenders: Mapping[str, Callable[[int], Any]], rounds: int) -> dict[str, list[float]]:
    """Each contender's seconds in each round, after one to warm up. A contender is told the round."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for number in (0, *range(rounds)):
        for name, work in contenders.items():
            began = _now()
            work(number)
            seconds[name].append(_now() - began)
    return {name: times[1:] for name, times in seconds.items()}


def matmul(device: torch.device) -> Callable[[int], Any]:
    """The contender whose rate is the limit."""
    left, right, out = torch.randn(3, SIDE, SIDE, device=device)
    return lambda _: torch.mm(left, right, out=out)


def limit(flops: Sequence[float], matmul_seconds: Sequence[float]) -> list[float]:
    """The seconds that each round's FLOPs would take at the rate of that round's product."""
    return [count / MATMUL_FLOPS * seconds for count, seconds in zip(flops, matmul_seconds, strict=True)]


def peak_megabytes(work: Callable[[], Any], device: torch.device) -> float:
    """The most that the tensors made by `work` take at one time."""
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        work()
        return (torch.cuda.max_memory_allocated() - before) / 1e6
    with torch.autograd.profiler.profile(profile_memory=True) as profile:
        work()
    assert profile.kineto_results is not None
    held = peak = 0
    for event in sorted(profile.kineto_results.events(), key=lambda event: event.start_ns()):
        if event.name() == "[memory]":
            held += event.nbytes()
            peak = max(peak, held)
    return peak / 1e6


def _now() -> float:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter()
