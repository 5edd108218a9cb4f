"""A graph's file as one example without a text."""

import logging
from collections.abc import Iterator
from pathlib import Path

from kg2text.data.limits import MOST_FACTS
from kg2text.data.readers.options import Options
from kg2text.data.readers.record import Item, Note, Record
from kg2text.errors import UserError
from kg2text.io.facts import Label
from kg2text.io.limits import LONGEST_RECORD, too_long
from kg2text.io.notes import BadRecords
from kg2text.io.streams import open_bytes
from kg2text.io.triples import read_facts

logger = logging.getLogger(__name__)

_ADVICE = "a graph to link against goes after --graph"


def read_graph(path: Path, options: Options) -> Iterator[Item]:
    with open_bytes(path) as file:
        if len(file.read(LONGEST_RECORD + 1)) > LONGEST_RECORD:
            raise too_long(f"{path}, as one example", _ADVICE)
    bad = BadRecords(options.skip_invalid, logger.warning)
    facts = read_facts(
        [path], (), options.encoding, logger.info, language=options.language, sheets=options.sheets, bad=bad
    )
    triples: dict[tuple[str, ...], None] = {}
    labels: dict[str, str] = {}
    for fact in facts:
        if len(fact) == 3:
            triples[fact] = None
        else:
            labels[fact[0]] = fact.name if isinstance(fact, Label) else fact[0]
        if len(triples) > MOST_FACTS:
            raise UserError(f"{path}: has more than the {MOST_FACTS:,} triples of one example; {_ADVICE}")
    if bad.count:
        logger.warning("%s: invalid records skipped: %s", path, f"{bad.count:,}")
    if triples or labels:
        linked = {key for triple in triples for key in triple[::2]}
        yield Note("graphs without ids or texts, each read as one example")
        fields = {
            "triples": list(triples),
            "entities": [key for key in labels if key not in linked],
            "labels": {key: name for key, name in labels.items() if name != key},
        }
        yield Record(str(path), fields)
