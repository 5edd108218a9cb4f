import numpy as np
import pytest
from scipy import stats

import kg2text
from kg2text.evaluation.significance import RESAMPLES, bootstrap_bleu, paired_p_value


def system(*scores, example_noise=0.0):
    noise = np.r_[0, np.random.default_rng(0).normal(0, example_noise, RESAMPLES)]
    return [score + noise for score in scores]


def test_without_noise_from_examples_it_is_the_paired_t_test():
    before, after = (40.0, 41.0, 39.5), (41.0, 41.6, 41.1)
    assert paired_p_value(system(*before), system(*after)) == pytest.approx(
        stats.ttest_rel(before, after).pvalue
    )


def test_either_source_of_noise_can_explain_a_difference():
    baseline = system(40, 40, 40)
    assert paired_p_value(baseline, system(41, 41.1, 40.9, example_noise=0.1)) < 0.001
    assert paired_p_value(baseline, system(41, 41.1, 40.9, example_noise=1.0)) > 0.2
    assert paired_p_value(baseline, system(39, 43.1, 40.9, example_noise=0.1)) > 0.2


def test_identical_systems_do_not_differ_and_one_seed_proves_nothing():
    assert paired_p_value(system(40, 42), system(40, 42)) == 1
    assert paired_p_value(system(40), system(60)) is None


def test_replicates_scatter_around_the_reported_score(task):
    references = task(60, seed=0)
    texts = [f"{e['text']} and so on" if n % 2 else "something else" for n, e in enumerate(references)]
    replicates = bootstrap_bleu(texts, references, None)["all"]
    assert round(replicates[0], 2) == kg2text.evaluate(texts, references)["scores"]["all"]["bleu"]
    assert replicates[1:].mean() == pytest.approx(replicates[0], abs=1)
    assert replicates[1:].std() > 1
