"""A run's log as one chart for each term of its loss."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from kg2text.errors import UserError

MOST_POINTS = 400
_TITLES = {"loss": "total loss", "nll": "language model", "smoothed": "language model, smoothed"}
_NO_CURVES = {"step", "epoch", "seconds"}

Point = tuple[float, float]


def loss_curves(run: Path) -> list[dict[str, Any]]:
    """For each number that the log records, its points by event, such as train and valid."""
    series: dict[str, dict[str, list[Point]]] = {}
    for line in _read_log(run):
        for name, value in line.items():
            if name not in _NO_CURVES and type(value) in (int, float):
                series.setdefault(name, {}).setdefault(line["event"], []).append((line["step"], value))
    if not series:
        raise UserError(f"{run} has logged no loss yet")
    charts = []
    for name in sorted(series, key=lambda name: name == "learning_rate"):
        events = sorted(series[name].items())
        finite = {event: [point for point in points if math.isfinite(point[1])] for event, points in events}
        charts.append(
            {
                "title": _TITLES.get(name, name.replace("_", " ")),
                "lines": [
                    {"name": event, "points": _thinned(points)} for event, points in finite.items() if points
                ],
                "not_finite": sum(len(points) - len(finite[event]) for event, points in events),
            }
        )
    return charts


def _read_log(run: Path) -> list[dict[str, Any]]:
    path = run / "log.jsonl"  # `RunFolder` would bring torch, and seconds of waiting.
    if not path.is_file():
        raise UserError(f"{run} is not a run: it has no {path.name}")
    # What follows the last line break is still being written.
    lines = []
    for number, raw in enumerate(path.read_bytes().split(b"\n")[:-1], 1):
        try:
            line = json.loads(raw)
            lines.append(line | {"event": str(line["event"]), "step": int(line["step"])})
        except (ValueError, KeyError, TypeError, OverflowError):
            raise UserError(f"{path}, line {number} is damaged: expected an event and a step") from None
    return lines


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Means of neighbours, so that a long run makes no long page."""
    size = math.ceil(len(points) / MOST_POINTS)
    groups = (points[start : start + size] for start in range(0, len(points), size))
    return [(group[-1][0], float(f"{fmean(value for _, value in group):.5g}")) for group in groups]
