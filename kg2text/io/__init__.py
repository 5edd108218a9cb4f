"""Streams, tables, RDF and atomic writes: reading and writing files. Nothing here imports torch."""
