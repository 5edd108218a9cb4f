"""Transforms that add paths for messages. Applied a second time, each changes nothing."""

import torch
from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform

from graphs.transforms.editing import add_edges, add_nodes, edges_of_type, first_occurrences, select_edges
from graphs.transforms.typed_graph import typed
from graphs.transforms.types import EdgeType, NodeType


class SelfLoops(BaseTransform):
    """Adds a `SELF_LOOP` edge to every node that has none."""

    def forward(self, data: Data) -> Data:
        data = typed(data)
        needs_loop = torch.ones_like(data.node_type, dtype=torch.bool)
        needs_loop[data.edge_index[0, edges_of_type(data, EdgeType.SELF_LOOP)]] = False
        nodes = needs_loop.nonzero().view(-1)
        add_edges(data, nodes, nodes, EdgeType.SELF_LOOP)
        return data


class GlobalNode(BaseTransform):
    """Adds one node that is joined to every entity, both ways. Its label is empty."""

    def forward(self, data: Data) -> Data:
        data = typed(data)
        if (data.node_type == NodeType.GLOBAL).any():
            return data
        entities = (data.node_type == NodeType.ENTITY).nonzero().view(-1)
        hub = add_nodes(data, NodeType.GLOBAL, 1).expand_as(entities)
        add_edges(data, entities, hub, EdgeType.TO_GLOBAL)
        add_edges(data, hub, entities, EdgeType.FROM_GLOBAL)
        return data


class ReverseEdges(BaseTransform):
    """Adds the edge `o -> s` for each triple `s -> o`, in a graph that has no relation nodes."""

    def forward(self, data: Data) -> Data:
        data = typed(data)
        if (data.edge_type == EdgeType.OBJECT_TO_SUBJECT).any():
            return data
        triples = edges_of_type(data, EdgeType.SUBJECT_TO_OBJECT)
        subjects, objects = data.edge_index[:, triples]
        add_edges(data, objects, subjects, EdgeType.OBJECT_TO_SUBJECT, like=triples)
        return data


class Symmetric(BaseTransform):
    """Adds the opposite of every edge that has none, with the type of the edge that it mirrors."""

    def forward(self, data: Data) -> Data:
        data = typed(data)
        source, target = data.edge_index
        add_edges(data, target, source, data.edge_type, like=torch.arange(len(source), device=source.device))
        keep = first_occurrences(*data.edge_index)
        keep[: len(source)] = True
        select_edges(data, keep)
        return data
