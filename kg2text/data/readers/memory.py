"""Corpora that are Python objects. Frames, datasets and networkx graphs are known by their attributes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from graphs import KnowledgeGraph
from kg2text.data.example import Example
from kg2text.data.readers.base import Invalid, ReaderOutput, ReadOptions, Record, graph_fields
from kg2text.data.readers.layouts import in_own_layout, is_foreign
from kg2text.data.readers.record_tables import read_as_table
from kg2text.errors import UserError

ORIGIN = "examples"


def read_objects(source: Any, options: ReadOptions) -> Iterable[ReaderOutput]:
    if is_networkx(source) or isinstance(source, KnowledgeGraph):
        source = [source]
    if isinstance(source, Mapping) and hasattr(source, "column_names"):
        raise UserError(f"this dataset has the splits {', '.join(map(repr, source))}; give one of them")
    if isinstance(source, Mapping | Example | bytes) or not isinstance(source, Iterable):
        raise UserError(f"expected a path or a list of examples, got one {type(source).__name__}")
    if not (is_frame(source) or hasattr(source, "column_names")):
        items = (_record(f"example {number}", thing) for number, thing in enumerate(source, 1))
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
    """Turns NumPy arrays into lists. A frame has them if it comes from Parquet or Arrow."""
    if hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0:
        return [_plain(item) for item in value.tolist()]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value


def _holds_lists(record: Record) -> bool:
    inputs = ("keywords", "triples", "entities")
    return any(isinstance(v, list | tuple) and k.strip().lower() in inputs for k, v in record.fields.items())


def _record(place: str, thing: Any) -> Record | Invalid:
    if isinstance(thing, KnowledgeGraph):
        return Record(place, graph_fields(thing))
    if not is_networkx(thing):
        return Record(place, thing)
    try:
        return Record(place, thing.graph | graph_fields(KnowledgeGraph.from_networkx(thing)))
    except ValueError as error:
        return Invalid(f"{place}: {error}")
