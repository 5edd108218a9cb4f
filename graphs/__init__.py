"""From triples to node states, on PyTorch Geometric.

Shapes, here and in `kg2text`:
    N nodes, E edges, H heads, D channels per head, C channels,
    B examples (or hypotheses), S source tokens, T target tokens, V vocabulary size.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphs.knowledge_graph import KnowledgeGraph, Triple
    from graphs.transforms import EdgeType, LeviTransform, NodeType

__all__ = ["EdgeType", "KnowledgeGraph", "LeviTransform", "NodeType", "Triple"]


def __getattr__(name: str) -> Any:
    # Resolved on first use, so that a `KnowledgeGraph` can be built without importing torch.
    if name not in __all__:
        raise AttributeError(f"module 'graphs' has no attribute {name!r}")
    home = "knowledge_graph" if name in ("KnowledgeGraph", "Triple") else "transforms"
    return getattr(importlib.import_module(f"graphs.{home}"), name)


def __dir__() -> list[str]:
    return __all__
