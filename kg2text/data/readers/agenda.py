"""The JSON of AGENDA, from "Text Generation from Knowledge Graphs with Graph Transformers"."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from kg2text.data.readers.record import Record, typed_field
from kg2text.errors import UserError

# An entity may hold " -- " too, but it is in lower case.
_RELATION = re.compile(r"(.+?) -- ([A-Z]+(?:-[A-Z]+)*) -- (.+)", re.DOTALL)


def is_agenda(fields: Mapping[str, Any]) -> bool:
    return "abstract_og" in fields or fields.keys() >= {"title", "entities", "types", "relations"}


def from_agenda(record: Record) -> Iterator[Record]:
    """The title is the one keyword. `abstract` is not read: it has placeholders for the entities."""
    title = typed_field(record, "title", str).strip()
    triples = [_triple(relation, record.place) for relation in typed_field(record, "relations", list, str)]
    linked = {name for subject, _, object_ in triples for name in (subject, object_)}
    names = dict.fromkeys(name.strip() for name in typed_field(record, "entities", list, str))
    fields = {
        "id": record.fields.get("id"),
        "keywords": [title] if title else [],
        "triples": triples,
        "entities": [name for name in names if name not in linked],
        "text": record.fields.get("abstract_og"),
    }
    yield Record(record.place, fields)


def _triple(text: str, place: str) -> tuple[str, str, str]:
    if not (parts := _RELATION.fullmatch(text)):
        raise UserError(
            f"{place}, field 'relations': expected head -- RELATION -- tail, got {reprlib.repr(text)}"
        )
    return parts[1].strip(), parts[2].lower().replace("-", " "), parts[3].strip()
