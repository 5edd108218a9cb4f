"""Where a model runs, and how."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from kg2text.errors import UserError


def choose_device(name: str | torch.device | None) -> torch.device:
    """The named device, once it is known to work; by default CUDA if there is one, else the CPU."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # Each back end fails in its own way.
        raise UserError(f"cannot use the device {str(name)!r}: {str(error).splitlines()[0]}") from None
    return torch.device(name)


@contextmanager
def deterministic(wanted: bool) -> Iterator[None]:
    """If wanted, only kernels that give the same bits every time run in the block."""
    if not wanted:
        yield
        return
    before = torch.are_deterministic_algorithms_enabled()
    warned = torch.is_deterministic_algorithms_warn_only_enabled()
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS and cuDNN's GRU need it.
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
