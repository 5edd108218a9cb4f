"""Where results are kept, and the machine that they came from."""

import json
import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).parent / "results"


def record(name: str, result: dict[str, Any]) -> None:
    import torch

    machine = {
        "processor": _processor(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        "torch": version("torch"),
        "torch-geometric": version("torch-geometric"),
    }
    RESULTS.mkdir(exist_ok=True)
    path = RESULTS / f"{name}.json"
    path.write_text(json.dumps({"machine": machine, **result}, indent=1) + "\n", encoding="utf-8")
    print(f"wrote {path}", file=sys.stderr)


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    fields = dict(
        re.findall(r"^(model name|cpu family)\s*: (.*)$", info.read_text() if info.exists() else "", re.M)
    )
    return (
        f"{fields['model name']}, family {fields['cpu family']}" if len(fields) == 2 else platform.machine()
    )
