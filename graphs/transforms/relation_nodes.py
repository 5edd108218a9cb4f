"""Relations as nodes (Beck et al., "Graph-to-Sequence Learning using Gated Graph Neural Networks")."""

import torch
from torch_geometric.data import Data
from torch_geometric.transforms import BaseTransform

from graphs.transforms.editing import add_edges, add_nodes, edges_of_type, select_edges
from graphs.transforms.typed_graph import typed
from graphs.transforms.types import EdgeType, NodeType


class RelationNodes(BaseTransform):
    """Replaces each triple's edge by a node `p` and the edges `s -> p -> o`."""

    def forward(self, data: Data) -> Data:
        data = typed(data)
        if "edge_relation_ids" not in data:
            return data
        triples = edges_of_type(data, EdgeType.SUBJECT_TO_OBJECT)
        subjects, objects = data.edge_index[:, triples]
        relations = add_nodes(data, NodeType.RELATION, len(triples), data.edge_relation_ids[triples])
        del data.edge_relation_ids
        add_edges(data, subjects, relations, EdgeType.SUBJECT_TO_RELATION, like=triples)
        add_edges(data, relations, objects, EdgeType.RELATION_TO_OBJECT, like=triples)
        select_edges(data, data.edge_type != EdgeType.SUBJECT_TO_OBJECT)
        return data


class ReverseRelationNodes(BaseTransform):
    """Adds for each relation node a twin `p'` and the edges `o -> p' -> s`.

    Triples that are still edges get their relation nodes first.
    """

    def forward(self, data: Data) -> Data:
        data = RelationNodes().forward(data)
        if "first_token_index" in data:
            raise ValueError("add reverse relation nodes before splitting nodes into tokens")
        if (data.node_type == NodeType.REVERSE_RELATION).any():
            return data
        relations = (data.node_type == NodeType.RELATION).nonzero().view(-1)
        twin = torch.empty_like(data.node_type)
        twin[relations] = add_nodes(
            data, NodeType.REVERSE_RELATION, len(relations), data.relation_ids[relations]
        )

        edges = edges_of_type(data, EdgeType.RELATION_TO_OBJECT)
        relations, objects = data.edge_index[:, edges]
        add_edges(data, objects, twin[relations], EdgeType.OBJECT_TO_REVERSE, like=edges)

        edges = edges_of_type(data, EdgeType.SUBJECT_TO_RELATION)
        subjects, relations = data.edge_index[:, edges]
        add_edges(data, twin[relations], subjects, EdgeType.REVERSE_TO_SUBJECT, like=edges)
        return data
