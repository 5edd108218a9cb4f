"""Choosing where a model runs."""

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
