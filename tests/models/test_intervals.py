import numpy as np
import pytest

from pozzolan.models.intervals import Intervals, Residuals


def residuals(mixes, seed):
    rng = np.random.default_rng(seed)
    predicted, distances = rng.uniform(20, 80, mixes), rng.exponential(1, mixes)
    measured = np.abs(predicted + rng.normal(0, 2 * (0.5 + distances) ** 0.8))
    return Residuals(measured, predicted, distances, np.arange(mixes))


@pytest.mark.parametrize("level", [0.8, 0.9, 0.95])
def test_intervals_hold_as_often_as_they_say_both_near_and_far(level):
    new = residuals(20_000, 1)
    lower, upper = Intervals.fit(residuals(2000, 0), 1, level).around(new.predicted, new.distances)
    inside = (lower <= new.measured) & (new.measured <= upper)
    assert inside[new.distances < 0.5].mean() == pytest.approx(level, abs=0.03)
    assert inside[new.distances > 1.5].mean() == pytest.approx(level, abs=0.03)


def test_a_strength_has_no_negative_bound():
    lower, upper = Intervals.fit(residuals(100, 0), 1, 0.9).around(np.array([0.5]), np.array([9.0]))
    assert lower == 0 and upper > 1


def test_too_few_mixes_for_the_level_are_named():
    assert Intervals.fit(residuals(19, 0), 1, 0.95).caveat == ""
    assert "needs 19 mixes and there are 18" in Intervals.fit(residuals(18, 0), 1, 0.95).caveat
