"""Times contenders in turn, so that a change in the machine's speed affects them all alike."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

import torch

CPU = torch.device("cpu")
MATRIX_SIZE = 2048
MATMUL_FLOPS = 2 * MATRIX_SIZE**3


class Row(NamedTuple):
    """One measurement, beside that of a peer if there is one.

    `ours` and `theirs` are medians in `unit`. `ratio` is the median over the rounds of theirs divided by
    ours, so higher is better for us.
    """

    work: str
    ours: float
    unit: str = "s"
    peer: str | None = None
    theirs: float | None = None
    ratio: float | None = None

    @classmethod
    def alone(cls, work: str, ours: Sequence[float]) -> "Row":
        return cls(work, _rounded_median(ours))

    @classmethod
    def of(
        cls, work: str, peer: str, ours: Sequence[float], theirs: Sequence[float], unit: str = "s"
    ) -> "Row":
        ratio = round(median_ratio(theirs, ours), 3)
        return cls(work, _rounded_median(ours), unit, peer, _rounded_median(theirs), ratio)


def median_ratio(numerators: Sequence[float], denominators: Sequence[float]) -> float:
    return median(above / below for above, below in zip(numerators, denominators, strict=True))


def _rounded_median(values: Sequence[float]) -> float:
    return float(f"{median(values):.3g}")


def alternate(
    contenders: Mapping[str, Callable[[int], Any]], rounds: int, device: torch.device
) -> dict[str, list[float]]:
    """Each contender's seconds in each round, after one round to warm up.

    A contender is called with the number of the round, and does its work on `device`.
    """
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for number in (0, *range(rounds)):
        for name, work in contenders.items():
            began = _time_when_idle(device)
            work(number)
            seconds[name].append(_time_when_idle(device) - began)
    return {name: times[1:] for name, times in seconds.items()}


def matmul(device: torch.device) -> Callable[[int], Any]:
    """A large matrix product, whose rate stands for the most FLOPs per second that the device can do."""
    left, right, out = torch.randn(3, MATRIX_SIZE, MATRIX_SIZE, device=device)
    return lambda _: torch.mm(left, right, out=out)


def matmul_limit(flops: Sequence[float], matmul_seconds: Sequence[float]) -> list[float]:
    """The seconds that each round's FLOPs would take at the rate of that round's product."""
    return [count / MATMUL_FLOPS * seconds for count, seconds in zip(flops, matmul_seconds, strict=True)]


def peak_megabytes(work: Callable[[], Any], device: torch.device) -> float:
    """The most that the tensors made by `work` take at one time."""
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats(device)
        before = torch.cuda.memory_allocated(device)
        work()
        return (torch.cuda.max_memory_allocated(device) - before) / 1e6
    with torch.autograd.profiler.profile(profile_memory=True) as profile:
        work()
    assert profile.kineto_results is not None
    held = peak = 0
    for event in sorted(profile.kineto_results.events(), key=lambda event: event.start_ns()):
        if event.name() == "[memory]":
            held += event.nbytes()
            peak = max(peak, held)
    return peak / 1e6


def _time_when_idle(device: torch.device) -> float:
    if device.type != "cpu":
        torch.accelerator.synchronize(device)
    return time.perf_counter()
