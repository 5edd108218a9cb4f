"""Where a model runs, and how."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from kg2text.errors import UserError
from kg2text.runs.processes import Processes


def choose_device(name: str | torch.device | None, processes: Processes | None = None) -> torch.device:
    """The named device, once it is known to work; by default CUDA if there is one, else the CPU.

    Args:
        processes: If there are several, they connect, and each gets its own device of that type.
    """
    if name is None:
        cuda = torch.cuda.is_available() and os.environ.get("ACCELERATE_USE_CPU", "").lower() != "true"
        name = "cuda" if cuda else "cpu"
    try:
        device = (processes or Processes()).connect(torch.device(name))
        if device.type == "cuda":
            # Deterministic mode needs it, and older torch reads it only once, at its first product.
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # Each back end fails in its own way.
        raise UserError(f"cannot use the device {str(name)!r}: {str(error).splitlines()[0]}") from None
    return device


@contextmanager
def deterministic(wanted: bool) -> Iterator[None]:
    """If wanted, only kernels that give the same bits every time run in the block."""
    if not wanted:
        yield
        return
    before = torch.are_deterministic_algorithms_enabled()
    warned = torch.is_deterministic_algorithms_warn_only_enabled()
    torch.use_deterministic_algorithms(True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before, warn_only=warned)


@contextmanager
def explaining_memory(advice: str) -> Iterator[None]:
    """Turns running out of memory into a message that says what to change."""
    try:
        yield
    except RuntimeError as error:
        # The CPU's allocator has no error class of its own.
        if isinstance(error, torch.OutOfMemoryError) or "DefaultCPUAllocator" in str(error):
            raise UserError(f"the device ran out of memory: {advice}") from None
        raise
