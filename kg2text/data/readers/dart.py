"""DART's JSON (Nan et al., "DART: Open-Domain Structured Data Record to Text Generation")."""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from kg2text.data.readers.base import BenchmarkEntry, Record, typed_field
from kg2text.data.readers.webnlg import gem_texts, readable_triple
from kg2text.errors import UserError


def is_dart(fields: Mapping[str, Any]) -> bool:
    return "tripleset" in fields


def from_dart(record: Record) -> Iterator[Record]:
    triples = typed_field(record, "tripleset", list, list)
    for triple in triples:
        if len(triple) != 3 or not all(isinstance(part, str) for part in triple):
            raise UserError(
                f"{record.place}, field 'tripleset': expected [subject, relation, object], "
                f"got {reprlib.repr(triple)}"
            )
    fields = {
        "id": record.fields.get("id"),
        "triples": [readable_triple(triple, is_dart=True) for triple in triples],
        "text": _texts(record),
    }
    yield BenchmarkEntry(record.place, fields)


def _texts(record: Record) -> Any:
    annotations = record.fields.get("annotations")
    if annotations is None:
        return gem_texts(record)
    if isinstance(annotations, Mapping):  # Hugging Face turns a list of objects into an object of lists.
        return typed_field(Record(f"{record.place}, in 'annotations'", annotations), "text", list)
    return [
        typed_field(Record(f"{record.place}, in 'annotations'", annotation), "text", str)
        for annotation in typed_field(record, "annotations", list, dict)
    ]
