"""What a picture shows, before anything has a place or a colour."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from torch_geometric.data import Data

from graphs import EdgeType, KnowledgeGraph, NodeType
from graphs.transforms import TypedGraph


class NodeKind(Enum):
    """What a node stands for, which decides its style. The values are the words of the legend."""

    ENTITY = "entity"
    RELATION = "relation"
    REVERSE_RELATION = "reverse relation"
    GLOBAL = "global node"
    KEYWORD = "keyword"
    # The name on a triple that is an edge. Laid out like a node, it can overlap nothing.
    EDGE_LABEL = "edge label"


class Edge(NamedTuple):
    source: int
    target: int
    label: str = ""


class Node(NamedTuple):
    label: str
    kind: NodeKind
    own_weight: float | None = None  # Its attention to itself.


@dataclass
class Diagram:
    """Nodes, and arrows from one to another with their attention weight if there is any."""

    title: str
    nodes: list[Node]
    arrows: dict[tuple[int, int], float | None] = field(default_factory=dict)
    captions: list[str] = field(default_factory=list)


def example_diagram(graph: KnowledgeGraph, keywords: Iterable[str]) -> Diagram:
    diagram = graph_diagram(TypedGraph()(graph.to_data()), "Knowledge graph")
    diagram.nodes += [Node(keyword, NodeKind.KEYWORD) for keyword in dict.fromkeys(keywords)]
    return diagram


def graph_diagram(data: Data, title: str, weights: Mapping[Edge, float] | None = None) -> Diagram:
    """Makes the diagram of a transformed graph. An unlabelled loop is no arrow: its node shows the weight."""
    nodes = []
    for node, (label, node_type) in enumerate(zip(data.label, data.node_type.tolist(), strict=True)):
        kind = NodeKind[NodeType(node_type).name]
        own_weight = None if weights is None else weights.get(Edge(node, node), 0.0)
        nodes.append(Node(label or ("global" if kind is NodeKind.GLOBAL else ""), kind, own_weight))

    diagram = Diagram(title, nodes)
    for edge in dict.fromkeys([*labelled_edges(data), *(weights or ())]):
        weight = None if weights is None else weights.get(edge, 0.0)
        if edge.label:
            diagram.arrows[edge.source, len(nodes)] = diagram.arrows[len(nodes), edge.target] = weight
            nodes.append(Node(edge.label, NodeKind.EDGE_LABEL))
        elif edge.source != edge.target:
            diagram.arrows[edge.source, edge.target] = weight
    return diagram


def labelled_edges(data: Data, relation_labels: list[str] | None = None) -> list[Edge]:
    """Every edge in order, named after its relation if it carries one."""
    relations = data.edge_relation_ids.tolist() if "edge_relation_ids" in data else [-1] * data.num_edges
    names = data.get("relation_label") if relation_labels is None else relation_labels
    edges = []
    for source, target, edge_type, relation in zip(
        data.edge_index[0].tolist(),
        data.edge_index[1].tolist(),
        data.edge_type.tolist(),
        relations,
        strict=True,
    ):
        suffix = " (reverse)" if edge_type == EdgeType.OBJECT_TO_SUBJECT else ""
        edges.append(Edge(source, target, names[relation] + suffix if relation >= 0 else ""))
    return edges
