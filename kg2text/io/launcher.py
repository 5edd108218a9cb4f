"""The variables that `torchrun` and `accelerate launch` set."""

import os


def rank_and_world_size() -> tuple[int, int]:
    """This process's number among those that were launched together, and how many there are."""
    size = int(os.environ.get("WORLD_SIZE") or 1)
    return (int(os.environ.get("RANK") or 0), size) if size > 1 else (0, 1)
