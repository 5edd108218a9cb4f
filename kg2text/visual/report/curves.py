"""A run's log as one chart for each term of its loss."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from kg2text.errors import UserError
from kg2text.runs.log import read_log

MOST_POINTS = 400
_TITLES = {"loss": "total loss", "nll": "language model", "smoothed": "language model, smoothed"}
_NO_CURVES = {"step", "epoch", "seconds"}

Point = tuple[float, float]


def loss_curves(run: Path) -> list[dict[str, Any]]:
    """For each number that the log records, its points by event, such as train and valid."""
    series: dict[str, dict[str, list[Point]]] = {}
    for line in read_log(run):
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


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Means of neighbours, so that a long run makes no long page."""
    size = math.ceil(len(points) / MOST_POINTS)
    groups = (points[start : start + size] for start in range(0, len(points), size))
    return [(group[-1][0], float(f"{fmean(value for _, value in group):.5g}")) for group in groups]
