"""Edits that keep a typed graph's attributes aligned.

Each rebinds attributes and changes no tensor or list in place, since PyG hands a transform a shallow copy.
Node and edge attributes are recognised by name. Going by length, as PyG does, would also pad a target text
that happens to have as many tokens as the graph has nodes.
"""

import torch
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.utils import lexsort

from graphs.transforms.types import EdgeType, NodeType

NO_ID = -1
# The value that each attribute has on a new node or edge.
NODE_FILL = {"x": 0, "relation_ids": NO_ID, "entity_type": NO_ID, "position": 0}
EDGE_FILL = {"edge_attr": 0, "edge_weight": 1, "edge_relation_ids": NO_ID}


def add_nodes(data: Data, node_type: NodeType, count: int, relation_ids: Tensor | None = None) -> Tensor:
    """Appends nodes, named after their relations if they have any, and returns their indices."""
    start = data.num_nodes
    nodes = torch.arange(start, start + count, device=data.edge_index.device)
    for name, fill in NODE_FILL.items():
        if name in data:
            data[name] = _padded(data[name], count, fill)
    if relation_ids is not None:
        data.relation_ids = torch.cat([data.relation_ids[:start], relation_ids])
    if "label" in data:
        data.label = data.label + _labels(data, count, relation_ids)
    if "key" in data:
        data.key = data.key + [""] * count
    if "first_token_index" in data:
        data.first_token_index = torch.cat([data.first_token_index, nodes])
    data.node_type = _padded(data.node_type, count, node_type)
    data.num_nodes = start + count
    return nodes


def add_edges(
    data: Data, source: Tensor, target: Tensor, edge_type: EdgeType | Tensor, like: Tensor | None = None
) -> None:
    """Appends edges. With `like`, each takes the attributes of the existing edge with that index."""
    for name, fill in EDGE_FILL.items():
        if name in data:
            old = data[name]
            data[name] = _padded(old, len(source), fill) if like is None else torch.cat([old, old[like]])
    types = edge_type if isinstance(edge_type, Tensor) else torch.full_like(source, edge_type)
    data.edge_type = torch.cat([data.edge_type, types])
    data.edge_index = torch.cat([data.edge_index, torch.stack([source, target])], dim=1)


def select_edges(data: Data, edges: Tensor) -> None:
    """Keeps the edges that a mask or an index names."""
    for name in ("edge_type", *EDGE_FILL):
        if name in data:
            data[name] = data[name][edges]
    data.edge_index = data.edge_index[:, edges]


def edges_of_type(data: Data, edge_type: EdgeType) -> Tensor:
    return (data.edge_type == edge_type).nonzero().view(-1)


def first_occurrences(*columns: Tensor) -> Tensor:
    """A mask of the rows that repeat no earlier row."""
    order = lexsort(list(columns))
    rows = torch.stack(columns)[:, order]
    first = torch.ones_like(order, dtype=torch.bool)
    first[order[1:]] = (rows[:, 1:] != rows[:, :-1]).any(dim=0)
    return first


def _padded(values: Tensor, count: int, fill: int) -> Tensor:
    return torch.cat([values, values.new_full((count, *values.shape[1:]), fill)])


def _labels(data: Data, count: int, relation_ids: Tensor | None) -> list[str]:
    if relation_ids is None:
        return [""] * count
    if "relation_label" not in data:
        return [str(relation) for relation in relation_ids.tolist()]
    labels = data.relation_label
    return [labels[relation] for relation in relation_ids.tolist()]
