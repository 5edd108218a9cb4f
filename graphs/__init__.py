"""From triples to node states, on PyTorch Geometric.

Shapes, here and in `kg2text`:
    N nodes, E edges, H heads, D channels per head, C channels,
    B examples (or hypotheses), S source tokens, T target tokens, V vocabulary size.
"""

from graphs.knowledge_graph import KnowledgeGraph, Triple
from graphs.transforms import EdgeType, LeviTransform, NodeType

__all__ = ["EdgeType", "KnowledgeGraph", "LeviTransform", "NodeType", "Triple"]
