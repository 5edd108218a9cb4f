"""Places nodes in columns by their distance from a subject. Units are points, and y grows downwards.

Entities and relations take turns, so edges run between neighbouring columns and pass through no box.
The global node is a bar under the rest, which each entity reaches by a lane of its own.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from kg2text.visual.drawing.diagram import Diagram, NodeKind

Point = tuple[float, float]
_Stack = tuple[int, ...]

COLUMN_GAP = 64.0
ROW_GAP = 13.0
STACK_GAP = 5.0
PORT_GAP = 8.0
LANE_GAP = 12.0
BAR_GAP = 40.0
_NAMES = (NodeKind.ENTITY, NodeKind.KEYWORD)


@dataclass
class Box:
    width: float
    height: float
    x: float = 0.0  # x and y are the centre.
    y: float = 0.0


class Layout(NamedTuple):
    """A box for each node, a route for each arrow, and the size of the whole.

    A route to the global node has three corners. Any other is the four control points of a Bézier curve.
    """

    boxes: list[Box]
    routes: dict[tuple[int, int], list[Point]]
    width: float
    height: float


def lay_out(diagram: Diagram, sizes: Sequence[Point]) -> Layout:
    """Gives each node a box of at least its size, and each arrow a route."""
    boxes = [Box(*size) for size in sizes]
    hub = next((n for n, node in enumerate(diagram.nodes) if node.kind is NodeKind.GLOBAL), None)
    graph = nx.Graph()
    graph.add_nodes_from(node for node in range(len(boxes)) if node != hub)
    graph.add_edges_from(pair for pair in diagram.arrows if hub not in pair)
    spokes = {node for pair in diagram.arrows if hub in pair for node in pair if node != hub}
    columns, roots, children = _forest(diagram, graph)

    # The arrows at each side (-1 or 1) of a node. Two opposite ones share a line, except through a label.
    ports: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for source, target in diagram.arrows:
        shared = (target, source) in diagram.arrows and not _through_label(diagram, source, target)
        if hub not in (source, target) and not (shared and source > target):
            ports[source, -1 if columns[target] < columns[source] else 1].append((source, target))
            ports[target, -1 if columns[source] < columns[target] else 1].append((source, target))

    def port_count(node: int, side: int) -> int:
        has_lane = side > 0 and node in spokes  # The lane to the global node leaves on the right.
        return len(ports[node, side]) + (1 if has_lane else 0)

    for node, side in ports:
        boxes[node].height = max(boxes[node].height, PORT_GAP * port_count(node, side))

    height = -ROW_GAP
    for root in roots:
        height += ROW_GAP + _place_rows(root, children, boxes, height + ROW_GAP)
    width, lanes = _place_columns(columns, spokes, boxes)

    ends: dict[tuple[int, tuple[int, int]], tuple[Point, int]] = {}
    for (node, side), arrows in ports.items():
        box, count = boxes[node], port_count(node, side)
        for place, arrow in enumerate(sorted(arrows, key=lambda pair: boxes[sum(pair) - node].y)):
            ends[node, arrow] = (
                (box.x + side * box.width / 2, box.y + PORT_GAP * (place - (count - 1) / 2)),
                side,
            )
    routes = {}
    for arrow in dict.fromkeys(arrow for _, arrow in ends):
        ((x0, y0), side0), ((x1, y1), side1) = ends[arrow[0], arrow], ends[arrow[1], arrow]
        bend = min(x0, x1) + max(abs(x1 - x0) - COLUMN_GAP / 2, 0) if side0 != side1 else x0 + COLUMN_GAP / 2
        routes[arrow] = [(x0, y0), (bend, y0), (bend, y1), (x1, y1)]

    if hub is not None:
        bar, top = boxes[hub], height + BAR_GAP if graph else 0.0
        bar.width = width = max(width, bar.width)
        bar.x, bar.y, height = width / 2, top + bar.height / 2, top + bar.height
        for node, lane in lanes.items():
            y = boxes[node].y + PORT_GAP * len(ports[node, 1]) / 2
            routes[node, hub] = [(boxes[node].x + boxes[node].width / 2, y), (lane, y), (lane, top)]
    routes = {arrow: routes.get(arrow) or routes[arrow[::-1]][::-1] for arrow in diagram.arrows}
    return Layout(boxes, routes, width, max(height, 0.0))


def _through_label(diagram: Diagram, *nodes: int) -> bool:
    return any(diagram.nodes[node].kind is NodeKind.EDGE_LABEL for node in nodes)


def _forest(
    diagram: Diagram, graph: nx.Graph
) -> tuple[dict[int, int], list[_Stack], dict[_Stack, list[_Stack]]]:
    """Returns each node's column, and the roots and children of breadth-first trees over the graph.

    The nodes of these trees are stacks: the relations between the same two entities form one.
    """
    alike = defaultdict(list)
    for node in graph:
        alike[node if diagram.nodes[node].kind in _NAMES else frozenset(graph[node])].append(node)
    stacks = {node: tuple(members) for members in alike.values() for node in members}
    objects = {target for source, target in diagram.arrows if _states_triple(diagram, source)}

    columns: dict[int, int] = {}
    roots, children = [], defaultdict(list)
    for root in sorted(
        graph, key=lambda n: (diagram.nodes[n].kind not in _NAMES, not graph[n], n in objects)
    ):
        if root in columns:
            continue
        roots.append(stacks[root])
        columns |= dict.fromkeys(stacks[root], 0)
        queue = [stacks[root]]
        for stack in queue:
            for node in sorted(graph[stack[0]]):
                if node not in columns:
                    columns |= dict.fromkeys(stacks[node], columns[stack[0]] + 1)
                    children[stack].append(stacks[node])
                    queue.append(stacks[node])
    return columns, roots, children


def _states_triple(diagram: Diagram, node: int) -> bool:
    return diagram.nodes[node].kind in (NodeKind.RELATION, NodeKind.EDGE_LABEL)


def _place_rows(stack: _Stack, children: dict[_Stack, list[_Stack]], boxes: list[Box], top: float) -> float:
    """Centres a stack on the band that its tree takes, from `top` down, and returns the band's height."""
    band, y = _band(stack, children, boxes), top
    y += (band - _bands(children[stack], children, boxes)) / 2
    for child in children[stack]:
        y += _place_rows(child, children, boxes, y) + ROW_GAP
    y = top + (band - _stack_height(stack, boxes)) / 2
    for node in stack:
        boxes[node].y = y + boxes[node].height / 2
        y += boxes[node].height + STACK_GAP
    return band


def _band(stack: _Stack, children: dict[_Stack, list[_Stack]], boxes: list[Box]) -> float:
    return max(_stack_height(stack, boxes), _bands(children[stack], children, boxes))


def _bands(stacks: list[_Stack], children: dict[_Stack, list[_Stack]], boxes: list[Box]) -> float:
    return sum(_band(stack, children, boxes) + ROW_GAP for stack in stacks) - ROW_GAP


def _stack_height(stack: _Stack, boxes: list[Box]) -> float:
    return sum(boxes[node].height + STACK_GAP for node in stack) - STACK_GAP


def _place_columns(
    columns: dict[int, int], spokes: set[int], boxes: list[Box]
) -> tuple[float, dict[int, float]]:
    """Makes a column's boxes equally wide. Returns the whole width, and each lane's x."""
    x = -COLUMN_GAP
    lanes: dict[int, float] = {}
    for column in sorted(set(columns.values())):
        nodes = sorted((node for node in columns if columns[node] == column), key=lambda node: -boxes[node].y)
        width = max(boxes[node].width for node in nodes)
        x += COLUMN_GAP + width
        for node in nodes:
            boxes[node].x, boxes[node].width = x - width / 2, width
        # The lowest node takes the nearest lane, so that lanes do not cross.
        if joined := [node for node in nodes if node in spokes]:
            lanes |= {node: x + 30 + LANE_GAP * place for place, node in enumerate(joined)}
            x = lanes[joined[-1]] + LANE_GAP
    return max(x, 0.0), lanes
