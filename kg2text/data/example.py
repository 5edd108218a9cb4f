"""One input for a model, with the texts that describe it."""

import difflib
import numbers
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator, model_validator

from graphs import KnowledgeGraph
from kg2text.io.column_names import TRIPLE_COLUMNS, column_key

# No model reads these, so they change neither a run nor a sample.
UNREAD_FIELDS = ("id", "group", "links")


class KeywordLink(BaseModel):
    """The entity that `kg2text link` found for a keyword, how, and with what similarity."""

    model_config = ConfigDict(frozen=True)

    keyword: str
    entity: str
    score: float
    method: str

    @field_validator("keyword", "entity", "method", mode="before")
    @classmethod
    def _text(cls, value: Any) -> str:
        return as_text(value)


class Example(BaseModel):
    """Keywords, triples or lone entities, and their reference texts. It is one line of JSON Lines.

    Attributes:
        id: Unique within a corpus. If it is empty, `read_examples` gives the example its position.
        keywords: The topic of the text.
        triples: The facts, each as a subject's key, a relation and an object's key.
        entities: The keys of entities that are in no triple.
        labels: The name to show for a key, so that two entities may share a name. By default it is the key.
        text: The reference texts. A single string is accepted, and empty ones are dropped.
        group: A category. Scores are given for each group as well as for the whole corpus.
        links: A record of how `link` matched the keywords to entities. Models do not read it.
    """

    model_config = ConfigDict(frozen=True)

    id: str = ""
    keywords: tuple[str, ...] = ()
    triples: tuple[tuple[str, str, str], ...] = ()
    entities: tuple[str, ...] = ()
    labels: dict[str, str] = {}
    text: tuple[str, ...] = ()
    group: str | None = None
    links: tuple[KeywordLink, ...] = ()

    def label(self, key: str) -> str:
        """The display text of an entity."""
        return self.labels.get(key, key)

    @property
    def graph(self) -> KnowledgeGraph:
        """The distinct triples and the entities, with their labels. Keywords are no part of it."""
        return KnowledgeGraph(self.triples, self.entities, self.labels)

    @property
    def names(self) -> tuple[str, ...]:
        """The display text of every distinct entity: those of the triples first, then the lone ones."""
        return tuple(map(self.label, self.graph.entities))

    @property
    def input_labels(self) -> tuple[str, ...]:
        """Every string that a model reads: the keywords, the names, and each triple's relation."""
        return (*self.keywords, *self.names, *(relation for _, relation, _ in self.triples))

    def to_dict(self) -> dict[str, Any]:
        """The JSON Lines form, without empty fields."""
        return {field: value for field, value in self.model_dump(mode="json").items() if value}

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, record: Any) -> Any:
        if not isinstance(record, Mapping):
            return record
        fields = {}
        for key, value in record.items():
            if not (field := field_named(key)):
                meant = _misspelt_field(str(key))
                # Many datasets have a `label` for the class.
                if meant and meant not in record and (meant != "labels" or isinstance(value, Mapping)):
                    raise ValueError(f"unknown key {key!r}: did you mean {meant!r}?")
            elif value is not None and not (isinstance(value, float) and value != value):  # NaN
                if field in fields:
                    raise ValueError(f"the key {field!r} is given twice")
                fields[field] = value
        return fields

    @field_validator("id", mode="before")
    @classmethod
    def _id(cls, value: Any) -> str:
        return as_text(value)

    @field_validator("group", mode="before")
    @classmethod
    def _group(cls, value: Any) -> str | None:
        return as_text(value) or None

    @field_validator("keywords", "entities", mode="before")
    @classmethod
    def _name_list(cls, value: Any) -> list[str]:
        return [_name(item) for item in _items(value) if item is not None]

    @field_validator("triples", mode="before")
    @classmethod
    def _triples(cls, value: Any) -> list[list[str]]:
        return [_triple(item, number) for number, item in enumerate(_items(value), 1)]

    @field_validator("labels", mode="before")
    @classmethod
    def _labels(cls, value: Any) -> dict[str, str]:
        if not isinstance(value, Mapping):
            raise ValueError(f'expected a map such as {{"key": "name"}}, got {reprlib.repr(value)}')
        return {_name(key): _name(label) for key, label in value.items() if label is not None}

    @field_validator("text", mode="before")
    @classmethod
    def _references(cls, value: Any) -> list[str]:
        texts = (as_text(item) for item in (value if _is_list(value) else [value]) if item is not None)
        return [text for text in texts if text]

    @field_validator("links", mode="before")
    @classmethod
    def _links(cls, value: Any) -> list[Any]:
        for link in (links := _items(value)):
            if not isinstance(link, KeywordLink | Mapping):
                raise ValueError(f"this key is for what `kg2text link` writes, not {reprlib.repr(link)}")
        return links

    @model_validator(mode="after")
    def _has_input(self, info: ValidationInfo) -> Self:
        texts_alone = (info.context or {}).get("texts_alone")
        if not (self.keywords or self.triples or self.entities or texts_alone):
            raise ValueError("no input: give 'triples', 'keywords' or 'entities'")
        return self


_FIELDS = frozenset(Example.model_fields)
_TRIPLE_KEYS = [[column_key(name) for name in names] for names in TRIPLE_COLUMNS]


def field_named(key: Any) -> str | None:
    """The field that a key means, whatever its case and the spaces around it."""
    name = str(key).strip().lower()
    return name if name in _FIELDS else None


def triple_keys(fields: Mapping[Any, Any]) -> list[Any]:
    """The keys of the subject, relation and object, under any of their usual names, if all are there."""
    keys = {column_key(str(key)): key for key in fields}
    found = [next((keys[name] for name in names if name in keys), None) for names in _TRIPLE_KEYS]
    return [] if None in found else found


def split_triple(text: str) -> list[str]:
    """Splits `subject | relation | object`. A name may hold a bar with no spaces around it."""
    parts = text.split(" | ")
    return parts if len(parts) == 3 else text.split("|")


def as_text(value: Any) -> str:
    """A string or a number as stripped text; raises ValueError for anything else."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Number) or value != value:  # NaN
        raise ValueError(f"expected text, got {'null' if value is None else reprlib.repr(value)}")
    # Some programs write é as e and an accent, which would make two names of one.
    text = unicodedata.normalize("NFC", str(value)).strip()
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(
            f"{reprlib.repr(text)} holds a lone surrogate ({text[error.start]!a}), which is half a character"
        ) from None
    return text


def _name(value: Any) -> str:
    if not (name := as_text(value)):
        raise ValueError("a name is empty")
    return name


def _is_list(value: Any) -> bool:
    # A set has no order, and the others would be read by character or by key.
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _items(value: Any) -> list[Any]:
    if not _is_list(value):
        raise ValueError(f"expected a list, got {reprlib.repr(value)}")
    return list(value)


def _triple(value: Any, number: int) -> list[str]:
    if isinstance(value, Mapping):
        parts = [value[key] for key in triple_keys(value)]
    elif isinstance(value, str):
        parts = split_triple(value)
    else:
        parts = list(value) if _is_list(value) else []
    if len(parts) != 3:
        raise ValueError(f"triple {number} is not [subject, relation, object]: {reprlib.repr(value)}")
    try:
        return [_name(part) for part in parts]
    except ValueError as error:
        raise ValueError(f"triple {number}: {error}") from None


@lru_cache(256)
def _misspelt_field(key: str) -> str | None:
    """Returns the field that `key` misspells, if any. Metadata such as `context` or `idx` misspells none."""
    key = key.strip().lower()
    if key == "entity":
        return "entities"
    if key in ("link", "lines"):
        return None
    for field in Example.model_fields:
        similar = abs(len(key) - len(field)) <= 1 and difflib.SequenceMatcher(None, key, field).ratio() > 0.8
        if similar or (len(key) == len(field) and sorted(key) == sorted(field)):
            return field
    return None
