"""Paints one diagram."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Polygon
from matplotlib.transforms import Bbox, Transform
from scipy.spatial import KDTree

from kg2text.visual.drawing.diagram import Diagram, Node, NodeKind
from kg2text.visual.drawing.layout import Box, Layout, Point, lay_out
from kg2text.visual.drawing.lettering import text_width, wrap

FONT_SIZE = 10.0
SMALL_FONT_SIZE = 7.0
INK, GREY, FAINT, ACCENT = "#1f2933", "#616e7c", "#b4bcc6", "#b4234a"
# Weights below this get no number.
NUMBERED_WEIGHT = 0.05
STYLES: dict[NodeKind, dict[str, Any]] = {
    NodeKind.ENTITY: {"facecolor": "#dcebfa", "edgecolor": "#2f6fb0"},
    NodeKind.RELATION: {"facecolor": "#fde7c4", "edgecolor": "#c47a12"},
    NodeKind.REVERSE_RELATION: {"facecolor": "#fffaf0", "edgecolor": "#c47a12", "linestyle": (0, (3, 2))},
    NodeKind.GLOBAL: {"facecolor": "#e9ecef", "edgecolor": GREY},
    NodeKind.KEYWORD: {"facecolor": "#ddf3e2", "edgecolor": "#2e8548", "linestyle": (0, (1, 1.5))},
    NodeKind.EDGE_LABEL: {"facecolor": "#f7f8f9", "edgecolor": "none"},
}


def measure(diagram: Diagram, families: list[str]) -> Layout:
    """Sizes each node's box to its label, and lays the diagram out."""
    sizes = []
    for node in diagram.nodes:
        text = wrap(node.label)
        width, height = text_width(text, families, FONT_SIZE), 12.5 * (text.count("\n") + 1)
        if node.own_weight is not None:  # It takes one more line, such as "self 0.25".
            width, height = max(width, 34), height + 8
        sizes.append((width + 16, height + 9))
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
        headed = diagram.nodes[target].kind is not NodeKind.EDGE_LABEL
        if weight is None:
            is_lane = len(route) == 3
            colour, width = (FAINT if is_lane else GREY), 1.0
        else:
            colour = FAINT if weight < NUMBERED_WEIGHT else ACCENT
            width = 0.5 + 4.5 * min(max(weight, 0), 1)
        _paint_arrow(axes, line, colour, width, headed, transform)
        if weight is not None and weight >= NUMBERED_WEIGHT and headed:
            others = [lines[arrow] for arrow in lines if layout.routes[arrow] not in (route, route[::-1])]
            _paint_weight(axes, _best_spots(line, others), weight, taken, transform)


def paint_node(axes: Axes, node: Node, box: Box, transform: Transform) -> None:
    corner = (box.x - box.width / 2, box.y - box.height / 2)
    shape = "round,pad=0,rounding_size=4"
    axes.add_patch(
        FancyBboxPatch(
            corner, box.width, box.height, shape, transform=transform, zorder=3, **STYLES[node.kind]
        )
    )
    centred: dict[str, Any] = {"ha": "center", "va": "center", "transform": transform, "zorder": 4}
    y = box.y + 0.5 if node.own_weight is None else box.y - 3.5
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
    style: dict[str, Any] = {"color": colour, "transform": transform, "zorder": 1 if colour == FAINT else 2}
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
