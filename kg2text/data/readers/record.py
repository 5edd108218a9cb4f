"""What a reader yields, and how that becomes an Example."""

import logging
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError

from kg2text.data.example import Example
from kg2text.errors import UserError

logger = logging.getLogger(__name__)


class Record(NamedTuple):
    """The unchecked fields of one example, and where they stand, as in `train.jsonl, line 3`."""

    place: str
    fields: Any


def to_examples(records: Iterable[Record], origin: str) -> list[Example]:
    """Checks the records of one file, and notes once what was left out of them."""
    examples = []
    ignored_keys: set[str] = set()
    empty_references = 0
    for place, fields in records:
        if isinstance(fields, Example):
            examples.append(fields)
            continue
        example = _validate(place, fields)
        examples.append(example)
        ignored_keys.update(str(key) for key in fields if key not in Example.model_fields)
        if (text := fields.get("text")) is not None:
            given = len(text) if isinstance(text, list | tuple) else 1
            empty_references += max(given - len(example.text), 0)
    if ignored_keys:
        logger.info("%s: ignored keys: %s", origin, ", ".join(sorted(ignored_keys)))
    if empty_references:
        logger.info("%s: empty references dropped: %d", origin, empty_references)
    return examples


def _validate(place: str, fields: Any) -> Example:
    if not isinstance(fields, Mapping):
        raise UserError(
            f'{place}: expected an object such as {{"triples": [...]}}, got {reprlib.repr(fields)}'
        )
    try:
        return Example.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        field = f", field {first['loc'][0]!r}" if first["loc"] else ""
        raise UserError(f"{place}{field}: {first['msg'].removeprefix('Value error, ')}") from None
