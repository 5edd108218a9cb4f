"""Giving documents, or keywords typed by a user, their triples from a large graph.

`graph` opens the graph as a `GraphIndex`, which `storage` saves and loads. A `Linker` chooses the entity of
one keyword: the `NameIndex` finds candidates, `guards` rules out those that may mean something else, and one
of the `matchers` scores the rest. `documents` links a corpus in this way, and `keywords` one typed input.
"""

from kg2text.linking.documents import link
from kg2text.linking.graph import load_graph, save_graph
from kg2text.linking.keywords import link_keywords

__all__ = ["link", "link_keywords", "load_graph", "save_graph"]
