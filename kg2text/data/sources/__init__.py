"""Corpora that are fetched: public downloads and PubMed."""
