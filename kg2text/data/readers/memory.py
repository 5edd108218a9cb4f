"""Corpora that are Python objects. Their libraries are not imported: each is known by what it offers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from kg2text.data.example import Example
from kg2text.data.readers.layouts import in_own_layout, is_foreign
from kg2text.data.readers.options import Options
from kg2text.data.readers.record import Invalid, Item, Record
from kg2text.data.readers.record_tables import read_as_table
from kg2text.errors import UserError

ORIGIN = "examples"


def read_objects(source: Any, options: Options) -> Iterable[Item]:
    if is_networkx(source) or _is_knowledge_graph(source):
        source = [source]
    if isinstance(source, Mapping) and hasattr(source, "column_names"):
        raise UserError(f"this dataset has the splits {', '.join(map(repr, source))}; give one of them")
    if isinstance(source, Mapping | Example | bytes) or not isinstance(source, Iterable):
        raise UserError(f"expected a path or a list of examples, got one {type(source).__name__}")
    if not (is_frame(source) or hasattr(source, "column_names")):
        items = (_item(f"example {number}", thing) for number, thing in enumerate(source, 1))
        return in_own_layout(items, ORIGIN, options)
    records = frame_records(source)
    if records and not is_foreign(records[0].fields) and not any(map(_holds_lists, records)):
        return read_as_table(records, ORIGIN, options)  # As it would be if it were saved as CSV.
    return in_own_layout(records, ORIGIN, options)


def is_networkx(thing: Any) -> bool:
    return hasattr(thing, "adjacency") and hasattr(thing, "is_directed")


def is_frame(thing: Any) -> bool:
    return hasattr(thing, "itertuples")


def frame_records(source: Any) -> list[Record]:
    """The rows of a pandas frame or a Hugging Face dataset."""
    rows = source
    if is_frame(source):
        named = [name for name in source.index.names if name is not None and name not in source.columns]
        frame = source.reset_index(named) if named else source
        columns = [str(column) for column in frame.columns]
        for column, count in Counter(columns).most_common(1):
            if count > 1:
                raise UserError(f"two columns are named {column!r}")
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        rows = (dict(zip(columns, row, strict=True)) for row in cells)
    return [
        Record(f"row {number}", {key: _plain(value) for key, value in row.items()})
        for number, row in enumerate(rows, 1)
    ]


def _plain(value: Any) -> Any:
    """Lists in place of the NumPy arrays that a frame has if it comes from Parquet or Arrow."""
    if hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0:
        return [_plain(item) for item in value.tolist()]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value


def _holds_lists(record: Record) -> bool:
    inputs = ("keywords", "triples", "entities")
    return any(isinstance(v, list | tuple) and k.strip().lower() in inputs for k, v in record.fields.items())


def _is_knowledge_graph(thing: Any) -> bool:
    return hasattr(thing, "to_networkx") and hasattr(thing, "triples")


def _item(place: str, thing: Any) -> Item:
    attributes = {}
    if is_networkx(thing):
        from graphs import KnowledgeGraph

        try:
            thing, attributes = KnowledgeGraph.from_networkx(thing), thing.graph
        except ValueError as error:
            return Invalid(f"{place}: {error}")
    if not _is_knowledge_graph(thing):
        return Record(place, thing)
    linked = set(chain.from_iterable(triple[::2] for triple in thing.triples))
    lone = [key for key in thing.entities if key not in linked]
    return Record(place, attributes | {"triples": thing.triples, "entities": lone, "labels": thing.labels})
