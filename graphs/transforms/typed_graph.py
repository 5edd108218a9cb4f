"""The first step of every transform: giving a plain graph its node and edge roles."""

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data
from torch_geometric.transforms import BaseTransform

from graphs.transforms.editing import NO_ID, first_occurrences, select_edges
from graphs.transforms.types import EdgeType, NodeType


class TypedGraph(BaseTransform):
    """Makes every node an `ENTITY` and every distinct triple a `SUBJECT_TO_OBJECT` edge.

    The input's `edge_type` moves to `edge_relation_ids`, and its `node_type`, if any, to `entity_type`.
    A graph that has `relation_ids` has been through a transform of this package, and stays as it is.
    """

    def forward(self, data: Data) -> Data:
        return typed(data)


def typed(data: Data) -> Data:
    """Does the work of `TypedGraph` on `data` itself, after checking that it is a valid graph."""
    if not isinstance(data, Data) or isinstance(data, Batch):
        raise ValueError(
            f"a transform takes one Data, not a {type(data).__name__}: "
            "call to_data() on a KnowledgeGraph, and transform graphs before batching them"
        )
    if "relation_ids" in data:
        return data
    num_nodes = _count_nodes(data)
    edge_index = data.edge_index.long() if "edge_index" in data else torch.empty(2, 0, dtype=torch.long)
    relation_ids = data.edge_type.long() if "edge_type" in data else torch.zeros_like(edge_index[0])
    _check(data, edge_index, relation_ids, num_nodes)

    if "node_type" in data:
        data.entity_type = data.node_type
    data.num_nodes = num_nodes
    data.node_type = edge_index.new_full((num_nodes,), NodeType.ENTITY)
    data.relation_ids = edge_index.new_full((num_nodes,), NO_ID)
    data.edge_index = edge_index
    data.edge_type = torch.full_like(relation_ids, EdgeType.SUBJECT_TO_OBJECT)
    data.edge_relation_ids = relation_ids
    select_edges(data, first_occurrences(edge_index[0], edge_index[1], relation_ids))
    return data


def _count_nodes(data: Data) -> int:
    # PyG's own guess ignores lists, so it would lose named nodes that are in no triple.
    if "num_nodes" not in data and "label" in data:
        return len(data.label)
    return data.num_nodes or 0


def _check(data: Data, edge_index: Tensor, relation_ids: Tensor, num_nodes: int) -> None:
    if edge_index.dim() != 2 or len(edge_index) != 2:
        raise ValueError(f"edge_index must have shape [2, num_edges], not {list(edge_index.shape)}")
    if relation_ids.shape != edge_index[0].shape:
        raise ValueError(f"edge_type has shape {list(relation_ids.shape)} for {edge_index.size(1)} edges")
    if edge_index.numel() and (edge_index.min() < 0 or edge_index.max() >= num_nodes):
        raise ValueError(f"edge_index names a node outside the graph's {num_nodes} nodes")
    if edge_index.numel() and relation_ids.min() < 0:
        raise ValueError("edge_type holds a negative relation id")
    if "label" in data and (not isinstance(data.label, list) or len(data.label) != num_nodes):
        raise ValueError(f"label must be a list with one string for each of the {num_nodes} nodes")
