"""BLEU, chrF++, TER and ROUGE. Each measures every example once, then sums up any subset of them."""

from collections.abc import Sequence
from importlib.metadata import version
from itertools import zip_longest
from statistics import fmean
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF, TER

from kg2text.evaluation import protocols
from kg2text.text.segmentation import words

Texts = Sequence[str]


class Metric(Protocol):
    """Measures each output once, when it is made. `signature` records its settings."""

    signature: str

    def scores(self, rows: Sequence[int]) -> dict[str, float]:
        """Scores by name for the examples at these positions, taken as one corpus."""


class _SacreMetric:
    """A metric of sacreBLEU.

    sacreBLEU has no public way to sum per-example statistics, so this makes the private calls that its own
    significance tests make.
    """

    def __init__(self, name: str, metric: Any, outputs: Texts, references: Sequence[Texts]) -> None:
        self._name = name
        self._metric = metric
        # sacreBLEU takes the k-th references of all examples as one stream, with None for a missing one.
        self._statistics = metric._extract_corpus_statistics(outputs, list(zip_longest(*references)))
        self.signature = f"{name}[{metric.get_signature()}]"

    def _corpus_score(self, rows: Sequence[int]) -> Any:
        return self._metric._aggregate_and_compute([self._statistics[row] for row in rows])

    def scores(self, rows: Sequence[int]) -> dict[str, float]:
        return {self._name: self._corpus_score(rows).score}


class Bleu(_SacreMetric):
    """BLEU-4, and BLEU-1 to 3 from the same counts."""

    def __init__(self, outputs: Texts, references: Sequence[Texts], rules: protocols.ScoringProtocol) -> None:
        # A protocol that fixes the number of references fills each list up with empty ones.
        wanted = rules.num_references or 0
        padded = [list(texts) + [""] * (wanted - len(texts)) for texts in references]
        super().__init__("bleu", BLEU(tokenize=rules.bleu_tokenizer, force=True), outputs, padded)

    def resampled(self, rows: Sequence[int], counts: np.ndarray) -> np.ndarray:
        """BLEU-4 for each row of `counts`, which says how often to take each of these examples."""
        sums = (counts @ np.array(self._statistics, dtype=float)[rows]).astype(int)
        return np.array([self._metric._compute_score_from_stats(total).score for total in sums.tolist()])

    def scores(self, rows: Sequence[int]) -> dict[str, float]:
        bleu = self._corpus_score(rows)
        scores = {"bleu": bleu.score}
        for order in (1, 2, 3):
            scores[f"bleu{order}"] = BLEU.compute_bleu(
                bleu.counts[:order],
                bleu.totals[:order],
                bleu.sys_len,
                bleu.ref_len,
                smooth_method=self._metric.smooth_method,
                max_ngram_order=order,
            ).score
        return scores


class ChrF(_SacreMetric):
    """chrF++: character 6-grams and word bigrams."""

    def __init__(self, outputs: Texts, references: Sequence[Texts]) -> None:
        super().__init__("chrf", CHRF(word_order=2), outputs, references)


class Ter(_SacreMetric):
    """Translation edit rate: edits per hundred reference words. Lower is better, and it can pass 100."""

    def __init__(self, outputs: Texts, references: Sequence[Texts]) -> None:
        super().__init__("ter", TER(), outputs, references)


class Rouge:
    """ROUGE as the mean over examples, each against the reference that gives the best F1."""

    KINDS = ("rouge1", "rouge2", "rouge3", "rougeL")

    def __init__(self, outputs: Texts, references: Sequence[Texts]) -> None:
        # rouge-score's own tokenizer deletes everything outside a-z and 0-9.
        scorer = RougeScorer(self.KINDS, tokenizer=SimpleNamespace(tokenize=words))
        self._best = [
            scorer.score_multi(texts, text) for text, texts in zip(outputs, references, strict=True)
        ]
        self.signature = f"rouge[refs:best|case:lc|tok:unicode|stem:no|version:{version('rouge-score')}]"

    def scores(self, rows: Sequence[int]) -> dict[str, float]:
        return {
            kind + suffix: 100 * fmean(getattr(self._best[row][kind], part) for row in rows)
            for suffix, part in [("", "fmeasure"), ("_precision", "precision"), ("_recall", "recall")]
            for kind in self.KINDS
        }
