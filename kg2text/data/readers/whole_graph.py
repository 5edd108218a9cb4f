"""A graph's file as one example without a text."""

import logging
from collections.abc import Iterator
from pathlib import Path

from graphs import KnowledgeGraph
from kg2text.data.limits import MOST_INPUT_PARTS
from kg2text.data.readers.base import CountedMessage, ReaderOutput, ReadOptions, Record, graph_fields
from kg2text.errors import UserError
from kg2text.io.bad_records import BadRecords
from kg2text.io.graph_files import read_statements
from kg2text.io.limits import LONGEST_RECORD, too_long
from kg2text.io.statements import Label
from kg2text.io.streams import open_bytes

logger = logging.getLogger(__name__)

_ADVICE = "a graph to link against goes after --graph"


def read_graph(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    with open_bytes(path) as file:
        if len(file.read(LONGEST_RECORD + 1)) > LONGEST_RECORD:
            raise too_long(f"{path}, as one example", _ADVICE)
    bad = BadRecords(options.skip_invalid)
    statements = read_statements(
        [path], encoding=options.encoding, language=options.language, sheets=options.sheets, bad=bad
    )
    triples: dict[tuple[str, ...], None] = {}
    labels: dict[str, str] = {}
    for statement in statements:
        if isinstance(statement, Label):
            labels[statement.key] = statement.name
        elif len(statement) == 3:
            triples[statement] = None
        else:
            labels[statement[0]] = statement[0]
        if len(triples) > MOST_INPUT_PARTS:
            raise UserError(
                f"{path}: has more than the {MOST_INPUT_PARTS:,} triples of one example; {_ADVICE}"
            )
    if bad.count:
        logger.warning("%s: invalid records skipped: %s", path, f"{bad.count:,}")
    if triples or labels:
        yield CountedMessage("graphs without ids or texts, each read as one example")
        yield Record(str(path), graph_fields(KnowledgeGraph(triples, labels.keys(), labels)))
