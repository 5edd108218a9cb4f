"""From predictions and references to scores by group."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kg2text.data.example import Example
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.data.readers.predictions import Predictions, aligned_texts
from kg2text.errors import UserError
from kg2text.evaluation.metrics import Bleu, ChrF, Metric, Rouge, Ter
from kg2text.evaluation.parent import Parent, table_of
from kg2text.evaluation.protocols import ScoringProtocol, choose_protocol
from kg2text.faithfulness.checking import Checked, Known

logger = logging.getLogger(__name__)


class Prepared(NamedTuple):
    """Outputs and their references as a protocol scores them, and each group's positions."""

    rules: ScoringProtocol
    outputs: list[str]
    targets: list[list[str]]
    groups: dict[str, list[int]]


def evaluate(
    predictions: Predictions,
    references: CorpusSource,
    protocol: str | None = None,
    ter: bool = False,
    known: Known = None,
    *,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Scores one text for each example with BLEU, chrF++, ROUGE, PARENT and the rates of `check`.

    Args:
        predictions: A file (JSON Lines, or one text per line), or a list of strings, dicts or
            Predictions. They are matched by id if they have ids, and otherwise by order.
        references: Any corpus that `read_examples` takes. Every example needs a `text`.
        protocol: The name of a benchmark's own way of scoring.
        ter: Also compute translation edit rate, which is slow.
        known: The names that a text may not add, as for `check`.
        encoding: The encoding of the corpus, and of a file with one prediction per line; UTF-8 by default.

    Returns:
        `{"scores": {"all": {"bleu": ...}, group: {...}}, "signature": "..."}`. Scores have two
        decimals, and all but `blanks_per_text` are percentages.

    Raises:
        UserError: The predictions do not pair up with the examples, or an example has no reference.
    """
    examples = _with_references(references, encoding)
    texts = aligned_texts(predictions, examples, encoding)
    return score_checked(Checked(texts, examples, known), protocol, ter)


def score_checked(checked: Checked, protocol: str | None, ter: bool = False) -> dict[str, Any]:
    """What `evaluate` returns, for texts that have been checked already."""
    rules, outputs, targets, groups = prepare(checked.texts, checked.examples, protocol)
    metrics: list[Metric] = [
        Bleu(outputs, targets, rules),
        ChrF(outputs, targets),
        *([Ter(outputs, targets)] if ter else []),
        Rouge(outputs, targets),
        Parent(outputs, targets, [table_of(example, rules) for example in checked.examples]),
        checked,
    ]
    return summarise(metrics, groups, rules.signature)


def summarise(metrics: Sequence[Metric], groups: Mapping[str, list[int]], *settings: str) -> dict[str, Any]:
    """Each group's scores under all metrics, and a signature of the `settings` and the metrics' own."""
    return {
        "scores": {
            group: {
                name: round(score, 2) for metric in metrics for name, score in metric.scores(rows).items()
            }
            for group, rows in groups.items()
        },
        "signature": " ".join([*settings, *(metric.signature for metric in metrics)]),
    }


def _with_references(references: CorpusSource, encoding: str | None = None) -> list[Example]:
    examples = read_examples(references, encoding)
    if not examples:
        raise UserError("there are no references to score against")
    if bare := [example.id for example in examples if not example.text]:
        raise UserError(
            f"{len(bare)} of {len(examples)} examples have no reference 'text'; the first is id {bare[0]!r}"
        )
    return examples


def prepare(predictions: Predictions, references: CorpusSource, protocol: str | None) -> Prepared:
    """Pairs the predictions with their references, and puts both into the form that the protocol scores."""
    examples = _with_references(references)
    rules = choose_protocol(protocol, [text for example in examples for text in example.text])
    texts = aligned_texts(predictions, examples)
    if protocol is None and _look_tokenised(texts) and not _look_tokenised([e.text[0] for e in examples]):
        logger.warning(
            "the predictions look tokenised and the references do not, which lowers the scores; "
            "a benchmark's published figures need its --protocol"
        )
    return Prepared(
        rules,
        [rules.prepare_output(text) for text in texts],
        [[rules.prepare_reference(text) for text in e.text[: rules.num_references]] for e in examples],
        rows_by_group([rules.group(example.group) for example in examples]),
    )


def _look_tokenised(texts: Sequence[str]) -> bool:
    """Whether most texts have a space before their final full stop."""
    return 2 * sum(text.endswith(" .") for text in texts) > len(texts)


def rows_by_group(groups: Sequence[str | None]) -> dict[str, list[int]]:
    """The positions of all examples, under "all", and then of each group's examples."""
    rows: dict[str, list[int]] = {}
    for row, group in enumerate(groups):
        if group is not None:
            rows.setdefault(group, []).append(row)
    if "all" in rows:  # That name is the total's.
        name = "group:all"
        while name in rows:
            name = f"group:{name}"
        rows[name] = rows.pop("all")
    return {"all": list(range(len(groups))), **dict(sorted(rows.items()))}
