"""Measures the time and peak memory of a whole command, on Unix."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Footprint(NamedTuple):
    seconds: float
    peak_bytes: int


def footprint(command: str, *arguments: object) -> Footprint:
    """Runs a command of `kg2text`, as a user would."""
    began = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "kg2text", command, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"kg2text {command} failed")
    unit = 1 if sys.platform == "darwin" else 1024  # macOS counts bytes, and Linux kilobytes.
    return Footprint(time.monotonic() - began, usage.ru_maxrss * unit)
