"""Turning the objects of other corpora, which are told by their keys, into those of JSON Lines."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from kg2text.data.example import Example, triple_keys
from kg2text.data.readers import agenda, cmeie, dart, webnlg
from kg2text.data.readers.base import CountedMessage, Invalid, ReaderOutput, ReadOptions, Record, or_invalid
from kg2text.data.readers.columns import TEXT_COLUMNS
from kg2text.data.readers.record_tables import read_as_table
from kg2text.io.column_names import column_key

LAYOUTS: list[tuple[Callable[[Mapping[str, Any]], bool], Callable[[Record], Iterable[ReaderOutput]]]] = [
    (agenda.is_agenda, agenda.from_agenda),
    (cmeie.is_cmeie, cmeie.from_cmeie),
    (dart.is_dart, dart.from_dart),
    (webnlg.is_hub_entry, webnlg.from_hub_entry),
    (webnlg.is_gem_entry, webnlg.from_gem_entry),
]
TEXT_KEYS = [column_key(name) for name in (*TEXT_COLUMNS, "references", "reference", "target", "sentence")]


def is_foreign(fields: Mapping[str, Any]) -> bool:
    """Whether a record has the keys of another corpus's layout."""
    return any(recognises(fields) for recognises, _ in LAYOUTS)


def in_own_layout(items: Iterable[ReaderOutput], origin: str, options: ReadOptions) -> Iterator[ReaderOutput]:
    """Rewrites records of any known layout as those of JSON Lines, and passes everything else on."""
    return webnlg.in_one_language(_converted(_unwrapped(items), origin, options), origin, options.language)


def _converted(items: Iterator[ReaderOutput], origin: str, options: ReadOptions) -> Iterator[ReaderOutput]:
    is_first = True
    for item in items:
        if type(item) is not Record or not isinstance(item.fields, Mapping):
            yield item
            if not isinstance(item, Invalid | CountedMessage):
                is_first = False
            continue
        if convert := next((convert for recognises, convert in LAYOUTS if recognises(item.fields)), None):
            yield from or_invalid(convert(item))
        elif is_first and "triples" not in item.fields and triple_keys(item.fields):
            yield from read_as_table([item, *items], origin, options)  # One triple in each record.
        else:
            yield from _with_text(item)
        is_first = False


def _unwrapped(items: Iterable[ReaderOutput]) -> Iterator[ReaderOutput]:
    """Replaces an object such as `{"data": [...]}` by the records in its list, whatever the key."""
    for item in items:
        if type(item) is Record and isinstance(item.fields, Mapping):
            fields = item.fields
            lists = [k for k, v in fields.items() if v and isinstance(v, list) and isinstance(v[0], Mapping)]
            if len(lists) == 1 and not _is_example(fields, fields[lists[0]][0]):
                yield CountedMessage(f"objects of which only the list {lists[0]!r} is read")
                for number, inner in enumerate(fields[lists[0]], 1):
                    yield Record(f"{item.place}, item {number} of {lists[0]!r}", inner)
                continue
        yield item


def _is_example(fields: Mapping[str, Any], inner: Mapping[str, Any]) -> bool:
    """Whether an object is an example itself, and not a wrapper. `inner` is the first object in its list."""
    keys = _keys(fields).keys()
    is_text_with_triples = keys & TEXT_KEYS and triple_keys(inner)
    return bool(is_foreign(fields) or keys & Example.model_fields or is_text_with_triples)


def _with_text(record: Record) -> Iterable[ReaderOutput]:
    """Takes the text from a key with another usual name, if `text` is absent."""
    if "text" in record.fields or "text" in (keys := _keys(record.fields)):
        return [record]
    for key in (keys[name] for name in TEXT_KEYS if name in keys):
        value = record.fields[key]
        texts = value if isinstance(value, list) else [value]
        if texts and all(isinstance(text, str) for text in texts):
            fields = {"text" if name == key else name: item for name, item in record.fields.items()}
            return [CountedMessage(f"records whose text is read from {key!r}"), Record(record.place, fields)]
    return [record]


def _keys(fields: Mapping[Any, Any]) -> dict[str, Any]:
    return {column_key(str(key)): key for key in fields}
