"""Keeps a benchmark's result, with the machine and the commit that it came from.

Every script writes its result to `runs/benchmarks/NAME.json`, which git ignores, so a trial never replaces
a figure that the docs cite. `python -m benchmarks.record NAME` then copies it to `benchmarks/results/`.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import typer

ROOT = Path(__file__).parents[1]
TRIALS = ROOT / "runs" / "benchmarks"
RESULTS = ROOT / "benchmarks" / "results"


def code_version(root: Path) -> dict[str, Any]:
    """The commit, and whether the working tree differs from it. Both are None outside a git clone."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=root, text=True, stderr=subprocess.PIPE)

    try:
        commit = git("rev-parse", "--short", "HEAD").strip()
        # Results that were recorded a moment ago change no measurement.
        changes = git("status", "--porcelain", "--", ":!benchmarks/results")
    except (OSError, subprocess.CalledProcessError):
        return {"commit": None, "dirty": None}
    return {"commit": commit, "dirty": bool(changes)}


# Read at the start, since a benchmark can run for hours while work in the clone goes on.
CODE_VERSION = code_version(ROOT)


def record(name: str, result: dict[str, Any]) -> None:
    """Writes a result as a trial, in place of any earlier trial of that name."""
    TRIALS.mkdir(parents=True, exist_ok=True)
    path = TRIALS / f"{name}.json"
    content = {**CODE_VERSION, "machine": _machine(), **result}
    path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    print(f"wrote {path}; to keep it, run: python -m benchmarks.record {name}", file=sys.stderr)


def keep(name: str) -> None:
    """Copies the last trial of this NAME to benchmarks/results, in place of the result that is there."""
    trials = sorted(path.stem for path in TRIALS.glob("*.json"))
    if name not in trials:
        raise typer.BadParameter(f"there is no trial {name!r}; {TRIALS} has: {', '.join(trials) or 'none'}")
    path = shutil.copyfile(TRIALS / f"{name}.json", RESULTS / f"{name}.json")
    print(f"wrote {path}", file=sys.stderr)


def _machine() -> dict[str, Any]:
    import torch  # Slow to load, and not every script needs it before the end.

    return {
        "processor": _processor(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        "torch": version("torch"),
        "torch-geometric": version("torch-geometric"),
    }


def _processor() -> str:
    """The model and family on Linux, where a virtual machine's model name alone says little."""
    path = Path("/proc/cpuinfo")
    info = path.read_text() if path.exists() else ""
    fields = dict(re.findall(r"^(model name|cpu family)\s*: (.*)$", info, re.MULTILINE))
    if len(fields) < 2:
        return platform.machine()
    return f"{fields['model name']}, family {fields['cpu family']}"


if __name__ == "__main__":
    typer.run(keep)
