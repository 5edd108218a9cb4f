"""From keywords to entities, and to the triples between them. Nothing here imports torch."""

from graphs.linking.index import GraphIndex
from graphs.linking.linker import FUZZY_RELATION, MATCHERS, Link, Linker
from graphs.linking.names import normalize
from graphs.linking.storage import load_index, save_index

__all__ = [
    "FUZZY_RELATION",
    "MATCHERS",
    "GraphIndex",
    "Link",
    "Linker",
    "load_index",
    "normalize",
    "save_index",
]
