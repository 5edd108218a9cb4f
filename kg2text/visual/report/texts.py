"""Predictions as the page shows them: cut into segments that have a source or a finding."""

import logging
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from kg2text.data.example import Example
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.data.readers.predictions import Predictions, aligned_texts
from kg2text.errors import UserError
from kg2text.evaluation.scores import rows_by_group, score_checked, summarise
from kg2text.faithfulness import BLANK, Findings, Support
from kg2text.faithfulness.checking import RATES, Checked, Known

logger = logging.getLogger(__name__)

# Worst first. An invented number outweighs any number of omissions.
SEVERITY = (
    "unsupported_numbers",
    "unsupported_names",
    "blanks",
    "missing_entities",
    "repetition",
    "missing_keywords",
)


def checked_texts(
    predictions: Predictions, inputs: CorpusSource, protocol: str | None, known: Known, encoding: str | None
) -> dict[str, Any]:
    examples = read_examples(inputs, encoding)
    if not examples:
        raise UserError("there are no inputs to report on")
    checked = Checked(aligned_texts(predictions, examples, encoding), examples, known)
    if protocol is not None or all(example.text for example in examples):
        result = score_checked(checked, protocol)
    else:
        logger.info("not every input has a reference, so the only scores are the rates of findings")
        result = summarise([checked], rows_by_group([example.group for example in examples]))

    shown: list[dict[str, Any]] = [
        _shown(example, text, findings, Support(example, checked.known)) | {"position": position}
        for position, (example, text, findings) in enumerate(
            zip(examples, checked.texts, checked.findings, strict=True)
        )
    ]
    shown.sort(key=lambda example: [-len(example["findings"].get(kind, ())) for kind in SEVERITY])
    return {
        "scores": list(result["scores"].items()),  # A script's object would put groups such as "10" first.
        "signature": result["signature"],
        "rates": RATES,
        "kinds": SEVERITY,
        "examples": shown,
    }


def _shown(example: Example, text: str, findings: Findings, support: Support) -> dict[str, Any]:
    """Returns what the page needs of one example. A span's source is numbered: nodes first, then triples."""
    graph = example.graph
    triples, keys = graph.triples, graph.entities
    nodes = [("entity", key, example.label(key)) for key in keys]
    nodes += [("keyword", keyword, keyword) for keyword in dict.fromkeys(example.keywords)]
    numbers: dict[tuple[str, Any], int] = {(kind, key): n for n, (kind, key, _) in enumerate(nodes)}
    numbers |= {("triple", triple): n for n, triple in enumerate(triples, len(nodes))}

    sources: list[int | None] = [None] * len(text)
    for span in support.spans(text):
        source = tuple(span["source"]) if span["kind"] == "triple" else span["source"]
        sources[span["start"] : span["end"]] = [numbers[span["kind"], source]] * (span["end"] - span["start"])
    by_name = {example.label(key).casefold(): numbers["entity", key] for key in reversed(keys)}
    missing = {"entity": findings.missing_entities, "keyword": findings.missing_keywords}
    found = findings.to_dict() | {"blanks": [BLANK] * text.count(BLANK)}
    return {
        "id": example.id,
        "group": example.group,
        "nodes": [
            {
                "label": label,
                "kind": kind,
                "missing": label in missing[kind],
                # A keyword that is also an entity shares its spans.
                "source": by_name.setdefault(label.casefold(), number) if kind == "keyword" else number,
            }
            for number, (kind, _, label) in enumerate(nodes)
        ],
        "triples": [[numbers["entity", s], relation, numbers["entity", o]] for s, relation, o in triples],
        "segments": list(_segments(text, sources, _marks(text, support))),
        "references": example.text,
        "findings": {kind: found[kind] for kind in SEVERITY if found[kind]},
    }


def _marks(text: str, support: Support) -> list[str | None]:
    """For each character, the worst finding that covers it."""
    marks: list[str | None] = [None] * len(text)
    for kind, places in (
        ("repetition", support.repetition(text)),
        ("blanks", [blank.span() for blank in re.finditer(re.escape(BLANK), text)]),
        ("unsupported_names", support.unsupported_names(text)),
        ("unsupported_numbers", support.unsupported_numbers(text)),
    ):
        for start, end in places:
            marks[start:end] = [kind] * (end - start)
    return marks


def _segments(text: str, sources: list[int | None], marks: list[str | None]) -> Iterator[list[Any]]:
    """Cuts a text wherever its source or finding changes. JavaScript would count characters differently."""
    for (source, mark), places in groupby(range(len(text)), key=lambda place: (sources[place], marks[place])):
        yield ["".join(text[place] for place in places), source, mark]
