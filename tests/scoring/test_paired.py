from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from pozzolan.scoring.folds import HELD_OUT, Partition, Plan
from pozzolan.scoring.paired import holm, overlap_of, paired_tests

ROWS_PER_MIX = 4


def share_of_findings(mixes, draw, scales, by_mix=True, runs=300):
    """How often any pair is called clearly different. A model errs alike on the rows of one mix."""
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(mixes), ROWS_PER_MIX)
    y, found = np.zeros(len(groups)), 0
    for _ in range(runs):
        shared = draw(rng, mixes)[groups] + 0.3 * rng.normal(size=len(y))
        predicted = {str(i): shared + scale * draw(rng, mixes)[groups] for i, scale in enumerate(scales)}
        tests = paired_tests(
            y, predicted, groups if by_mix else np.arange(len(y)), list(combinations(predicted, 2))
        )
        found += any(each.is_clear for each in tests)
    return found / runs


def normal(rng, count):
    return rng.normal(size=count)


def heavy(rng, count):
    return rng.standard_t(3, count)


@pytest.mark.parametrize(("mixes", "draw"), [(12, normal), (80, normal), (80, heavy)])
def test_equal_models_are_rarely_called_different(mixes, draw):
    assert share_of_findings(mixes, draw, [1, 1, 1]) < 0.075  # 5%, and two standard errors of 300 runs


def test_taking_rows_as_independent_would_not_keep_that_rate():
    assert share_of_findings(80, normal, [1, 1, 1], by_mix=False, runs=60) > 0.3


def test_a_real_difference_is_found():
    assert share_of_findings(80, normal, [0.5, 1.5], runs=60) > 0.9


def share_of_findings_when_refitted(mixes, corrected, runs=300):
    """Two equally good learners, each the three nearest neighbours along its own input, in five folds."""
    rng, folds, found = np.random.default_rng(0), np.arange(mixes) % 5, 0
    plan = Plan(tuple(Partition(str(i), np.where(folds == i, HELD_OUT, 0)) for i in range(5)))
    for _ in range(runs):
        X = rng.normal(size=(2, mixes))
        y = X.sum(axis=0) + rng.normal(size=mixes)
        distances = np.where(folds[:, None] == folds, np.inf, abs(X[:, :, None] - X[:, None]))
        predicted = dict(zip("ab", y[distances.argsort()[..., :3]].mean(axis=2), strict=True))
        [test] = paired_tests(y, predicted, np.arange(mixes), [("a", "b")], corrected * overlap_of(plan))
        found += test.is_clear
    return found / runs


def test_pooled_folds_need_the_correction_for_their_shared_training_rows():
    assert share_of_findings_when_refitted(40, True) < 0.05 < share_of_findings_when_refitted(40, False)


def test_holms_correction():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9])) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_a_pair_is_scipys_paired_test_on_the_rows_that_both_predict():
    y, good, poor = np.random.default_rng(0).normal(size=(3, 30)) * [[0], [1], [2]]
    poor[:5] = np.nan
    predicted = {"poor": poor, "good": good, "copy": good}
    test, tie = paired_tests(y, predicted, np.arange(30), [("poor", "good"), ("good", "copy")])
    assert (test.better, len(test.rows), tie.p_value) == ("good", 25, 1)
    assert test.p_value == pytest.approx(stats.ttest_rel(poor[5:] ** 2, good[5:] ** 2).pvalue)
