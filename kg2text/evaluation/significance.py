"""Whether two systems differ in BLEU by more than their seeds and the choice of test examples explain."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from kg2text.data.readers import CorpusSource
from kg2text.data.readers.predictions import Predictions
from kg2text.evaluation.metrics import Bleu
from kg2text.evaluation.scores import prepare

RESAMPLES = 500


def bootstrap_bleu(
    predictions: Predictions, references: CorpusSource, protocol: str | None
) -> dict[str, np.ndarray]:
    """For each group, its BLEU followed by `RESAMPLES` bootstrap replicates. All systems share the draws."""
    rules, outputs, targets, groups = prepare(predictions, references, protocol)
    bleu, replicates = Bleu(outputs, targets, rules), {}
    for group, rows in groups.items():
        draws = np.random.default_rng(0).multinomial(len(rows), [1 / len(rows)] * len(rows), RESAMPLES)
        replicates[group] = bleu.resampled(rows, np.vstack([np.ones(len(rows)), draws]))
    return replicates


def paired_p_value(baseline: Sequence[np.ndarray], system: Sequence[np.ndarray]) -> float | None:
    """A two-sided t-test on the mean difference, paired by seed and by example.

    Its variance is that over seeds plus that over resampled test sets, with Satterthwaite's degrees of
    freedom. One seed shows nothing about the spread over seeds, so it gives no p-value.

    Args:
        baseline, system: For each seed, one group's array from `bootstrap_bleu`.
    """
    differences = np.array(system) - np.array(baseline)
    observed, num_seeds = differences[:, 0], len(differences)
    if not observed.any():
        return 1.0
    if num_seeds < 2:
        return None
    over_seeds = observed.var(ddof=1) / num_seeds
    over_examples = differences[:, 1:].mean(axis=0).var(ddof=1)
    variance = over_seeds + over_examples
    if variance == 0:
        return 0.0
    freedom = variance**2 / (over_seeds**2 / (num_seeds - 1) + over_examples**2 / (RESAMPLES - 1))
    return float(2 * stats.t.sf(abs(observed.mean()) / variance**0.5, freedom))
