"""Drawings of graphs, and the HTML report."""
