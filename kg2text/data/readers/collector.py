"""Turning what readers yield into checked examples with unique ids."""

import logging
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from kg2text.data.example import Example, field_named
from kg2text.data.limits import excess_of
from kg2text.data.readers.base import (
    BenchmarkEntry,
    Citation,
    CountedMessage,
    Dropped,
    IgnoredColumns,
    Invalid,
    ReaderOutput,
    ReadOptions,
    Record,
    Withdrawal,
)
from kg2text.errors import UserError
from kg2text.io.bad_records import BadRecords

logger = logging.getLogger(__name__)


class Collector:
    """Gathers the examples of one corpus. It takes one record at a time, and keeps none."""

    def __init__(self, options: ReadOptions | None = None, from_files: bool = False) -> None:
        self._options, self._from_files = options or ReadOptions(), from_files
        self._bad = BadRecords(self._options.skip_invalid)
        self._examples: dict[str, Example] = {}
        self._places: dict[str, str] = {}
        self._pmids: set[str] = set()
        self._ignored_columns: set[str] = set()
        self._dropped: Counter[str] = Counter()

    def add(self, items: Iterable[ReaderOutput], origin: str) -> list[Example]:
        """Checks the records of one file and logs what was left out. Returns its benchmark entries."""
        entries = []
        ignored_keys: set[str] = set()
        messages: Counter[str] = Counter()
        for item in items:
            if isinstance(item, Dropped) and item.text_alone and self._options.texts_alone:
                item = item.text_alone
            if isinstance(item, CountedMessage):
                messages[item.message] += 1
            elif isinstance(item, Dropped):
                self._dropped[item.reason] += 1
            elif isinstance(item, IgnoredColumns):
                if not self._ignored_columns.issuperset(item.names):
                    logger.info("%s: ignored columns: %s", origin, ", ".join(item.names))
                self._ignored_columns.update(item.names)
            elif isinstance(item, Withdrawal):
                self._withdraw(item.pmid)
            elif isinstance(item, Invalid):
                self._reject(item.message)
            elif example := self._take(item):
                if isinstance(item, BenchmarkEntry):
                    entries.append(example)
                if isinstance(item.fields, Mapping):
                    ignored_keys.update(str(key) for key in item.fields if not field_named(key))
                    messages["empty references dropped"] += _empty_references(item.fields, example)
        if ignored_keys:
            logger.info("%s: ignored keys: %s", origin, ", ".join(sorted(ignored_keys)))
        for message, count in messages.items():
            if count:
                logger.info("%s: %s: %d", origin, message, count)
        return entries

    def finish(self, origin: str) -> list[Example]:
        """Returns the examples in order, and logs how many records were dropped. Dropping all is an error."""
        if self._dropped:
            kept = len(self._examples)
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self._dropped.most_common())
            if not kept:
                raise UserError(f"{origin}: holds no examples; records dropped: {reasons}")
            total = kept + self._dropped.total()
            log = logger.warning if self._bad.count else logger.info
            log("%s: kept %s of %s records; dropped %s", origin, f"{kept:,}", f"{total:,}", reasons)
        return list(self._examples.values())

    def _take(self, record: Record) -> Example | None:
        try:
            return self._keep(_validate(*record, self._options.texts_alone), record)
        except UserError as error:
            message = str(error)
        self._reject(message)
        return None

    def _reject(self, message: str) -> None:
        if not self._bad.skip:
            raise UserError(f"{message} (--skip-invalid leaves it out)" if self._from_files else message)
        self._bad.add(message)
        self._dropped["invalid"] += 1

    def _keep(self, example: Example, record: Record) -> Example:
        place = record.place
        if not example.id:
            # Bad records count, so that mending one changes no other's id.
            example = example.model_copy(update={"id": str(len(self._examples) + self._bad.count + 1)})
            place += " (which has no id, so takes its position)"
        if excess := excess_of(example, with_texts=self._options.to_train):
            raise UserError(f"{record.place}: {excess}")
        if earlier := self._examples.get(example.id):
            if not (isinstance(record, Citation) and example.id in self._pmids):
                raise UserError(
                    f"the id {example.id!r} is used twice: {self._places[example.id]} and {place}"
                )
            # PubMed publishes a revised record under the same PMID, in a later file.
            self._dropped["repeated" if earlier == example else "replaced by a later version"] += 1
        if isinstance(record, Citation):
            self._pmids.add(example.id)
        self._examples[example.id], self._places[example.id] = example, place
        return example

    def _withdraw(self, pmid: str) -> None:
        if pmid in self._pmids:
            self._pmids.remove(pmid)
            del self._examples[pmid], self._places[pmid]
            self._dropped["deleted from PubMed"] += 1


def _validate(place: str, fields: Any, texts_alone: bool) -> Example:
    if isinstance(fields, Example):
        return fields
    if not isinstance(fields, Mapping):
        raise UserError(
            f'{place}: expected an object such as {{"triples": [...]}}, got {reprlib.repr(fields)}'
        )
    try:
        return Example.model_validate(fields, context={"texts_alone": texts_alone})
    except ValidationError as error:
        first = error.errors()[0]
        field = f", field {first['loc'][0]!r}" if first["loc"] else ""
        raise UserError(f"{place}{field}: {first['msg'].removeprefix('Value error, ')}") from None


def _empty_references(fields: Mapping[str, Any], example: Example) -> int:
    text = next((value for key, value in fields.items() if field_named(key) == "text"), None)
    if text is None:
        return 0
    given = len(text) if isinstance(text, list | tuple) else 1
    return max(given - len(example.text), 0)
