"""PyG transforms that turn a knowledge graph into the graph that an encoder reads."""

from graphs.transforms.connections import GlobalNode, ReverseEdges, SelfLoops, Symmetric
from graphs.transforms.controls import ShuffleEdges
from graphs.transforms.levi import LeviTransform
from graphs.transforms.relation_nodes import RelationNodes, ReverseRelationNodes
from graphs.transforms.token_nodes import TokenNodes, split_nodes
from graphs.transforms.typed_graph import TypedGraph
from graphs.transforms.types import EdgeType, NodeType

__all__ = [
    "EdgeType",
    "GlobalNode",
    "LeviTransform",
    "NodeType",
    "RelationNodes",
    "ReverseEdges",
    "ReverseRelationNodes",
    "SelfLoops",
    "ShuffleEdges",
    "Symmetric",
    "TokenNodes",
    "TypedGraph",
    "split_nodes",
]
