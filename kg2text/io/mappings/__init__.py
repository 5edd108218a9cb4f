"""Mappings turn tables of any layout into triples. The YAML files here are the ones that are shipped."""
