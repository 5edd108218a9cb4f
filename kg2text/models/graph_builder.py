"""From an example's triples to the graph that the settings ask for."""

import copy
from functools import lru_cache
from typing import Any

import torch
from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform, Compose

from graphs import EdgeType, KnowledgeGraph, NodeType
from graphs.transforms import (
    GlobalNode,
    LeviTransform,
    ReverseEdges,
    SelfLoops,
    ShuffleEdges,
    Symmetric,
    TypedGraph,
)
from kg2text.config import GraphConfig
from kg2text.errors import UserError
from kg2text.models.plugins import Transform


class GraphBuilder:
    """Applies the graph settings, then the user's transform. Nodes are still whole labels."""

    def __init__(self, config: GraphConfig, transform: Transform | None = None) -> None:
        self.config = config
        self.shuffle = ShuffleEdges() if config.shuffle_edges else None
        self.structure = _structure(config)
        self.transform = transform
        # Corpora hold few distinct shapes, and entity substitution changes none.
        self._cached_shape = lru_cache(maxsize=1 << 13)(self._shape)

    def __call__(self, graph: KnowledgeGraph) -> Data:
        plain = graph.to_data()
        edges = plain.edge_index if self.shuffle is None else self.shuffle(plain).edge_index
        shape = self._cached_shape(
            plain.num_nodes, tuple(edges.flatten().tolist()), tuple(plain.edge_type.tolist())
        )
        data = copy.copy(shape)
        added = data.relation_ids[plain.num_nodes :].tolist()
        data.label = plain.label + [graph.relations[r] if r >= 0 else "" for r in added]
        data.relation_label = plain.relation_label
        return data if self.transform is None else _checked(self.transform(data.clone()))

    def __reduce__(self) -> tuple[Any, ...]:
        return GraphBuilder, (self.config, self.transform)  # A cache cannot be pickled.

    def _shape(self, num_nodes: int, edges: tuple[int, ...], relation_ids: tuple[int, ...]) -> Data:
        edge_index = torch.tensor(edges, dtype=torch.long).view(2, -1)
        edge_type = torch.tensor(relation_ids, dtype=torch.long)
        return self.structure(Data(num_nodes=num_nodes, edge_index=edge_index, edge_type=edge_type))


def relation_node_triples(data: Data) -> list[tuple[int, int, int]]:
    """The subject, relation and object nodes of each triple of a Levi graph, as its edges have them."""
    node_types = data.node_type.tolist()
    subjects, objects = {}, {}
    for source, target, edge_type in zip(*data.edge_index.tolist(), data.edge_type.tolist(), strict=True):
        # A symmetric graph also has the mirror image of each edge, with the same type.
        if edge_type == EdgeType.SUBJECT_TO_RELATION and node_types[target] == NodeType.RELATION:
            subjects[target] = source
        elif edge_type == EdgeType.RELATION_TO_OBJECT and node_types[source] == NodeType.RELATION:
            objects[source] = target
    return [(subject, node, objects[node]) for node, subject in subjects.items() if node in objects]


def flatten_graph(graph: KnowledgeGraph) -> Data:
    """GraphSeq's input, as nodes without edges: each triple in the order given, then the lone entities."""
    lone = [graph.label(key) for key in graph.lone_entities]
    labels = [label for s, p, o in graph.triples for label in (graph.label(s), p, graph.label(o))]
    data = TypedGraph()(Data(label=labels + lone))
    data.node_type[1 : len(labels) : 3] = NodeType.RELATION
    del data.edge_relation_ids
    return data


def _structure(config: GraphConfig) -> BaseTransform:
    if config.levi:
        return LeviTransform(config.reverse, config.global_node, config.self_loops, config.symmetric)
    steps = (
        (TypedGraph, True),
        (ReverseEdges, config.reverse),
        (GlobalNode, config.global_node),
        (SelfLoops, config.self_loops),
        (Symmetric, config.symmetric),
    )
    return Compose([step() for step, wanted in steps if wanted])


def _checked(data: Data) -> Data:
    if not isinstance(data, Data):
        raise UserError(f"the transform returned a {type(data).__name__}, not a Data")
    counts = dict.fromkeys(("label", "node_type", "relation_ids"), data.num_nodes) | {
        "edge_type": data.num_edges
    }
    counts |= {name: data.num_edges for name in ("edge_relation_ids", "edge_attr") if name in data}
    if unread := set(data.keys()) - {*counts, "num_nodes", "edge_index", "relation_label"}:
        raise UserError(
            f"the transform added {', '.join(sorted(unread))}, which the model would not read: "
            "it reads labels, node and edge types, edges and edge_attr"
        )
    for name, count in counts.items():
        if (found := len(data[name]) if name in data else 0) != count:
            raise UserError(f"the transform left {found} values in {name}, where the graph needs {count}")
    for name, roles in (("node_type", NodeType), ("edge_type", EdgeType)):
        if strays := set(data[name].tolist()) - set(roles):
            raise UserError(f"the transform left {min(strays)} in {name}, which is no {roles.__name__}")
    return data
