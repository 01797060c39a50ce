import numpy as np
import pytest

from pozzolan.models.blend import cross_fit, fit_weights


def models(rows, *errors):
    rng = np.random.default_rng(0)
    y = rng.normal(size=rows)
    return y + rng.normal(size=(len(errors), rows)) * np.array(errors)[:, None], y


def test_many_rows_give_inverse_variance_weights_whatever_the_trust():
    assert fit_weights(*models(50_000, 1, 2), priors=(1, 8)) == pytest.approx([0.8, 0.2], abs=0.02)


def test_few_rows_leave_the_trusted_model_ahead_of_its_equal():
    predictions, y = models(100, 1, 1)
    predictions[1] = 2 * y - predictions[0]
    assert fit_weights(predictions, y) == pytest.approx([0.5, 0.5])
    assert fit_weights(predictions, y, priors=(8, 1))[0] == pytest.approx((50 + 800 * 8 / 9) / 900)


def test_a_poor_model_gets_nothing():
    assert fit_weights(*models(300, 1, 5)).tolist() == [1, 0]


def test_a_perfect_model_gets_everything():
    assert fit_weights(*models(50, 0, 1)).tolist() == [1, 0]


def test_probabilities_are_weighed_against_the_true_class():
    y = np.arange(60) % 3
    assert fit_weights(np.array([np.eye(3)[(y + 1) % 3], np.eye(3)[y]]), y).tolist() == [0, 1]


def test_a_fold_s_own_truth_does_not_move_its_blend():
    predictions, y = models(100, 1, 1.2)
    folds = np.arange(100) % 5
    before, after = (cross_fit(predictions, truth, folds) for truth in (y, np.where(folds == 0, 9, y)))
    assert after[folds == 0] == pytest.approx(before[folds == 0])
    assert after[folds == 1] != pytest.approx(before[folds == 1])
