"""PARENT (Dhingra et al., "Handling Divergent Reference Texts when Evaluating Table-to-Text Generation").

It is the variant with word overlap as entailment, with the defaults of the authors' script.
"""

from collections import Counter
from collections.abc import Sequence
from math import prod
from statistics import fmean
from typing import NamedTuple

from kg2text.data.example import Example
from kg2text.evaluation.protocols import ScoringProtocol
from kg2text.text.segmentation import words

ORDER = 4
TABLE_WEIGHT = 0.5  # The paper's lambda.
SMOOTHING = 1e-5

Words = Sequence[str]
_Ngrams = Counter[tuple[str, ...]]


class Score(NamedTuple):
    f1: float
    precision: float
    recall: float


class Parent:
    """PARENT as the mean over examples, each against the reference that gives the best F1."""

    signature = (
        f"parent[entail:overlap|order:{ORDER}|lambda:{TABLE_WEIGHT}|smooth:{SMOOTHING}|case:lc|tok:unicode]"
    )

    def __init__(
        self, outputs: Sequence[str], references: Sequence[Sequence[str]], tables: Sequence[Sequence[Words]]
    ) -> None:
        self._best = [
            parent(words(output), [words(text) for text in texts], table)
            for output, texts, table in zip(outputs, references, tables, strict=True)
        ]

    def scores(self, rows: Sequence[int]) -> dict[str, float]:
        means = (100 * fmean(part) for part in zip(*(self._best[row] for row in rows), strict=True))
        return dict(zip(("parent", "parent_precision", "parent_recall"), means, strict=True))


def table_of(example: Example, rules: ScoringProtocol) -> list[list[str]]:
    """The input as PARENT's table: the words of each record.

    A record is a triple's subject and object, or an entity or keyword that is in no triple.
    """
    records = [f"{example.label(s)} {example.label(o)}" for s, _, o in dict.fromkeys(example.triples)]
    linked = {example.label(key) for s, _, o in example.triples for key in (s, o)}
    records += [name for name in dict.fromkeys([*example.names, *example.keywords]) if name not in linked]
    table = [words(rules.prepare_reference(record)) for record in records]
    return [record for record in table if record]


def parent(output: Words, references: Sequence[Words], table: Sequence[Words]) -> Score:
    """One text's score, from 0 to 1."""
    given = {word for record in table for word in record}

    def entailed(ngrams: _Ngrams) -> float:
        """Counts n-grams, each by the share of its words that the table has."""
        return sum(
            count * sum(word in given for word in ngram) / len(ngram) for ngram, count in ngrams.items()
        )

    output_ngrams = [_ngrams(output, order) for order in range(1, ORDER + 1)]
    output_entailed = [entailed(ngrams) for ngrams in output_ngrams]
    mentioned = [_common_subsequence(record, output) / len(record) for record in table]
    table_recall = (fmean(mentioned) if table else 1.0) or SMOOTHING

    scores = []
    for reference in references:
        precisions, recalls = [], []
        for order, (written, written_entailed) in enumerate(
            zip(output_ngrams, output_entailed, strict=True), 1
        ):
            wanted = _ngrams(reference, order)
            shared = written & wanted
            shared_entailed, wanted_entailed = entailed(shared), entailed(wanted)
            # An n-gram is right if the reference has it, and otherwise as far as the table entails it.
            right = shared.total() + written_entailed - shared_entailed
            precisions.append(right / written.total() if written else 0.0)
            recalls.append(shared_entailed / wanted_entailed if wanted_entailed else 1.0)
        precision = _geometric_mean(precisions)
        recall = (_geometric_mean(recalls) or SMOOTHING) ** (1 - TABLE_WEIGHT) * table_recall**TABLE_WEIGHT
        scores.append(Score(2 * precision * recall / (precision + recall), precision, recall))
    return max(scores, key=lambda score: score.f1)


def _ngrams(text: Words, order: int) -> _Ngrams:
    return Counter(zip(*(text[start:] for start in range(order)), strict=False))


def _geometric_mean(by_order: Sequence[float]) -> float:
    """The mean over n-gram orders. Unigrams are not smoothed, so a text with no word right scores 0."""
    return (by_order[0] * prod(value or SMOOTHING for value in by_order[1:])) ** (1 / len(by_order))


def _common_subsequence(record: Words, text: Words) -> int:
    """The length of the longest common subsequence."""
    lengths = [0] * (len(record) + 1)
    for word in (word for word in text if word in record):
        diagonal = 0
        for place, wanted in enumerate(record, 1):
            longest = diagonal + 1 if word == wanted else max(lengths[place], lengths[place - 1])
            diagonal, lengths[place] = lengths[place], longest
    return lengths[-1]
