"""Giving documents, or keywords typed by a user, their triples from a large graph."""

from kg2text.linking.documents import link
from kg2text.linking.graph import load_graph, save_graph
from kg2text.linking.keywords import link_keywords

__all__ = ["link", "link_keywords", "load_graph", "save_graph"]
