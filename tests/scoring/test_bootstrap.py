import numpy as np
import pytest

from pozzolan.scoring.bootstrap import compare, score_intervals


def test_copies_of_a_mix_do_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    y, errors, mixes = rng.uniform(20, 60, 40), rng.normal(0, 4, 40), np.arange(40)
    once = score_intervals(y, y + errors, mixes)["rmse"]
    assert score_intervals(y.repeat(9), (y + errors).repeat(9), mixes.repeat(9))["rmse"] == pytest.approx(
        once
    )


def test_the_interval_holds_the_true_error_about_as_often_as_it_says():
    rng, held = np.random.default_rng(0), 0
    for _ in range(100):
        y = rng.uniform(20, 60, 80)
        low, high = score_intervals(y, y + rng.normal(0, 4, 80), np.arange(80))["rmse"]
        held += low <= 4 <= high
    assert 88 <= held <= 99


def test_pairing_sees_a_small_steady_difference():
    rng = np.random.default_rng(0)
    y, errors, mixes = np.zeros(50), rng.normal(0, 4, 50), np.arange(50)
    assert compare(y, errors, 1.05 * errors, mixes).clearly_better
    assert compare(y, 1.05 * errors, errors, mixes).clearly_worse
    shuffled = compare(y, errors, rng.permutation(errors), mixes)
    assert not shuffled.clearly_better and not shuffled.clearly_worse
