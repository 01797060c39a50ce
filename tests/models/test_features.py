from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.schema import Column, Role, Schema, Target
from pozzolan.models.features import Features
from tests.fitted import REGRESSORS, fitted
from tests.simulated import SCHEMA, concretes

TARGET = Target(name="y")


def values(schema, X, engineered=True):
    X = np.array(X, dtype=float)
    return np.column_stack([term.compute(X) for term in Features.fit(schema, X, engineered).terms])


def test_ratios_and_totals_follow_from_the_roles():
    row, _ = values(SCHEMA, [[300, 100, 200, 800, 1200, 28], [420, 30, 160, 750, 1000, 7]])
    ratios = [0.5, 5, 0.75, 0.25, 1.5, 0.4]
    assert row == pytest.approx([300, 100, 200, 800, 1200, np.log(29), *ratios, 400, 2600])


def test_plain_features_are_the_columns():
    X = [[300, 100, 200, 800, 1200, 28]]
    assert values(SCHEMA, X, engineered=False).tolist() == X


def test_amounts_in_different_units_are_not_divided():
    inputs = (Column(name="c", role=Role.CEMENT, unit="%"), Column(name="w", role=Role.WATER, unit="kg/m3"))
    assert values(Schema(inputs=inputs, target=TARGET), [[80, 160]]).tolist() == [[80, 160]]


def test_a_gap_is_filled_before_ratios_are_taken():
    X = np.array(
        [[300, 100, 200, 800, 1200, 28], [420, 30, 160, 750, 1000, 7], [350, 0, np.nan, 700, 900, 7]]
    )
    features = Features.fit(SCHEMA, X, engineered=True)
    assert features.transform(X) == pytest.approx(features.transform(np.nan_to_num(X, nan=180)))


def test_a_gap_or_an_unknown_category_takes_the_training_mean():
    schema = Schema(inputs=(Column(name="a"), Column(name="kind", categories=("x", "y"))), target=TARGET)
    features = Features.fit(schema, np.array([[1.0, 0], [3, 1]]), engineered=True)
    assert features.transform(np.array([[3, 0], [np.nan, np.nan]])).tolist() == [[1, 1, -1], [0, 0, 0]]


def test_rounding_in_a_fixed_binder_content_is_not_taken_for_a_cause():
    data, rng = concretes(20, (28,)), np.random.default_rng(0)
    X, slag = data.X.copy(), np.linspace(0, 200, 20)
    X[:, :3] = np.column_stack([400 - slag + rng.choice([0, 0.01], 20), slag, np.full(20, 175)])
    model = fitted(replace(data, X=X, y=50 - slag / 10 + rng.normal(0, 2, 20)), "gaussian_process")
    assert model.estimate(X + np.eye(6)[0]) == pytest.approx(model.estimate(X), abs=1)


@pytest.mark.parametrize("family", REGRESSORS)
def test_a_mistyped_amount_gets_a_warning_and_no_absurd_strength(family):
    data = concretes(40)
    answers = fitted(data, family).answer(data.X * [10, 1, 1, 1, 1, 1])
    assert answers["prediction"].max() < 2 * data.y.max()
    assert all("Cement (kg/m3) is outside" in warning for warning in answers["warning"])
