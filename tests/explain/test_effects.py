from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.schema import Column
from pozzolan.errors import PozzolanError
from pozzolan.explain.age_curve import over_age
from pozzolan.explain.effects import dependence, output_ranges, sweep, varying
from tests.fitted import fitted
from tests.simulated import SCHEMA, concretes, graded

CEMENT, SLAG, WATER, AGE = 0, 1, 2, 5


def plane(X):
    return 0.1 * X[:, CEMENT] - 0.2 * X[:, WATER]


def with_last(data, column):
    return replace(data, schema=SCHEMA.replace(inputs=(*SCHEMA.inputs[:-1], column)))


def test_partial_dependence_of_a_plane_is_that_plane():
    X, cement, water = concretes().X, np.array([200, 300, 400]), np.array([150, 200])
    surface = dependence(plane, X, [CEMENT, WATER], [cement, water]).mean(axis=0)
    assert surface == pytest.approx(np.array([[-10, -20], [0, -10], [10, 0]]))
    line = dependence(plane, X, [CEMENT], [cement]).mean(axis=0)
    assert line == pytest.approx(0.1 * cement - 0.2 * X[:, WATER].mean())


def test_a_sweep_stays_within_what_was_tested():
    data = concretes()
    data.X[0, CEMENT] = np.nan
    assert list(sweep(data, AGE)) == [7, 28, 90]
    assert list(sweep(data, CEMENT)[[0, -1]]) == [np.nanmin(data.X[:, 0]), np.nanmax(data.X[:, 0])]
    assert AGE not in varying(concretes(ages=(28,)))


def test_ranges_are_slope_times_span():
    data = concretes()
    spans = np.ptp(data.X, axis=0)
    assert output_ranges(plane, data) == pytest.approx([0.1, 0, 0.2, 0, 0, 0] * spans)


def test_a_category_stays_at_its_commonest_value_while_others_are_swept():
    data = with_last(concretes(), Column(name="Quarry", categories=("a", "b", "c")))
    data.X[:, -1] = np.resize([2, 2, 0, 1], len(data))
    ranges = output_ranges(lambda X: X[:, CEMENT] * X[:, -1], data)
    assert ranges[CEMENT] == pytest.approx(2 * np.ptp(data.X[:, CEMENT]))


@pytest.mark.parametrize("age", [28, 365])
def test_the_curve_over_age_passes_through_the_mixs_own_prediction(age):
    model = fitted(concretes(40), "linear")
    x = np.append(model.data.X[0, :AGE], age)
    curve, answer = over_age(model, x).points, model.answer(x[None])
    assert (curve.index[0], curve.index[-1]) == (7, max(90, age))
    assert {7, 28, 90} <= set(curve.index)
    assert list(curve.loc[age]) == pytest.approx([answer[name][0] for name in curve])


def test_the_curve_of_classes_has_each_ones_probability():
    model = fitted(graded(classes=("a", "b", "c")), "linear")
    curve = over_age(model, model.data.X[0]).points
    assert list(curve) == ["a", "b", "c"] and np.allclose(curve.sum(axis=1), 1)


def test_no_age_no_curve():
    model = fitted(with_last(concretes(20), Column(name="Other")), "linear")
    with pytest.raises(PozzolanError, match="no age"):
        over_age(model, model.data.X[0])
