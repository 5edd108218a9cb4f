"""Paints one diagram."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Polygon
from matplotlib.transforms import Bbox, Transform
from scipy.spatial import KDTree

from kg2text.visual.drawing.diagram import Diagram, Node, Role
from kg2text.visual.drawing.layout import Box, Layout, Point, lay_out
from kg2text.visual.drawing.lettering import text_width, wrap

FONT_SIZE = 10.0
SMALL_FONT_SIZE = 7.0
INK, GREY, FAINT, ACCENT = "#1f2933", "#616e7c", "#b4bcc6", "#b4234a"
# Weights below this get no number.
NUMBERED_WEIGHT = 0.05
STYLES: dict[Role, dict[str, Any]] = {
    Role.ENTITY: {"facecolor": "#dcebfa", "edgecolor": "#2f6fb0"},
    Role.RELATION: {"facecolor": "#fde7c4", "edgecolor": "#c47a12"},
    Role.REVERSE_RELATION: {"facecolor": "#fffaf0", "edgecolor": "#c47a12", "linestyle": (0, (3, 2))},
    Role.GLOBAL: {"facecolor": "#e9ecef", "edgecolor": GREY},
    Role.KEYWORD: {"facecolor": "#ddf3e2", "edgecolor": "#2e8548", "linestyle": (0, (1, 1.5))},
    Role.EDGE_LABEL: {"facecolor": "#f7f8f9", "edgecolor": "none"},
}


def measure(diagram: Diagram, families: list[str]) -> Layout:
    sizes = []
    for node in diagram.nodes:
        text, weighted = wrap(node.label), node.own_weight is not None
        width = max(text_width(text, families, FONT_SIZE), 34 * weighted) + 16
        sizes.append((width, 12.5 * (text.count("\n") + 1) + 9 + 8 * weighted))
    return lay_out(diagram, sizes)


def paint(axes: Axes, diagram: Diagram, layout: Layout, transform: Transform) -> None:
    for node, box in zip(diagram.nodes, layout.boxes, strict=True):
        paint_node(axes, node, box, transform)
    taken = [Bbox.from_bounds(b.x - b.width / 2, b.y - b.height / 2, b.width, b.height) for b in layout.boxes]
    lines = {arrow: _trace(route) for arrow, route in layout.routes.items()}
    for (source, target), weight in sorted(diagram.arrows.items(), key=lambda item: -(item[1] or 0)):
        route, line = layout.routes[source, target], lines[source, target]
        # Opposite arrows share a line, and each takes the half at its own head.
        if layout.routes.get((target, source)) == route[::-1]:
            line = line[len(line) // 2 :]
        headed = diagram.nodes[target].role is not Role.EDGE_LABEL
        plain = FAINT if len(route) == 3 else GREY
        colour = plain if weight is None else FAINT if weight < NUMBERED_WEIGHT else ACCENT
        width = 1.0 if weight is None else 0.5 + 4.5 * min(max(weight, 0), 1)
        _paint_arrow(axes, line, colour, width, headed, transform)
        if weight is not None and weight >= NUMBERED_WEIGHT and headed:
            others = [lines[arrow] for arrow in lines if layout.routes[arrow] not in (route, route[::-1])]
            _paint_weight(axes, _best_spots(line, others), weight, taken, transform)


def paint_node(axes: Axes, node: Node, box: Box, transform: Transform) -> None:
    corner = (box.x - box.width / 2, box.y - box.height / 2)
    shape = "round,pad=0,rounding_size=4"
    axes.add_patch(
        FancyBboxPatch(
            corner, box.width, box.height, shape, transform=transform, zorder=3, **STYLES[node.role]
        )
    )
    centred: dict[str, Any] = {"ha": "center", "va": "center", "transform": transform, "zorder": 4}
    y = box.y + 0.5 - 4 * (node.own_weight is not None)
    axes.text(box.x, y, wrap(node.label), size=FONT_SIZE, color=INK, **centred)
    if node.own_weight is not None:
        y += 6.25 * (wrap(node.label).count("\n") + 1) + 4.5
        axes.text(box.x, y, f"self {node.own_weight:.2f}", size=SMALL_FONT_SIZE, color=ACCENT, **centred)


def _trace(route: list[Point]) -> np.ndarray:
    """Points along a route, [n, 2]. The middle one of a lane is its corner."""
    points = np.array(route)
    if len(points) == 3:
        return np.concatenate(
            [np.linspace(points[0], points[1], 40, endpoint=False), np.linspace(points[1], points[2], 41)]
        )
    t = np.linspace(0, 1, 81)[:, None]
    return np.hstack([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3]) @ points


def _paint_arrow(
    axes: Axes, line: np.ndarray, colour: str, width: float, headed: bool, transform: Transform
) -> None:
    style: dict[str, Any] = {"color": colour, "transform": transform, "zorder": 1 + (colour != FAINT)}
    if headed:
        tip, length = line[-1], 5 + width
        line = line[: max(1, int((np.linalg.norm(line - tip, axis=1) > length).sum()))]
        direction = (tip - line[-1]) / np.linalg.norm(tip - line[-1])
        base, side = tip - length * direction, direction[::-1] * (1, -1) * (2 + 0.6 * width)
        axes.add_patch(Polygon(np.array([tip, base + side, base - side]), linewidth=0, **style))
        line = np.vstack([line, base + direction])
    axes.plot(*line.T, linewidth=width, solid_capstyle="butt", **style)


def _best_spots(line: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    """Places on a line for its number: off the head, clear of other lines, and then near the middle."""
    offsets = np.abs(np.arange(len(line)) - len(line) // 2)
    clearance = KDTree(np.concatenate(others)).query(line)[0] if others else np.zeros(len(line))
    spots = line[np.lexsort((offsets, -np.minimum(clearance, 11).round()))]
    return spots[np.linalg.norm(spots - line[-1], axis=1) > 18]


def _paint_weight(
    axes: Axes, spots: np.ndarray, weight: float, taken: list[Bbox], transform: Transform
) -> None:
    for x, y in spots:
        area = Bbox.from_bounds(x - 10, y - 4, 20, 8)
        if not area.count_overlaps(taken):
            taken.append(area)
            backing = {"boxstyle": "round,pad=0.1", "facecolor": "white", "edgecolor": "none"}
            axes.text(
                x,
                y + 0.5,
                f"{weight:.2f}",
                size=SMALL_FONT_SIZE,
                color=INK,
                ha="center",
                va="center",
                bbox=backing,
                transform=transform,
                zorder=5,
            )
            return
