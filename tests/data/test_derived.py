import numpy as np
import pytest

from pozzolan.data.derived import find_formulas
from tests.data.synthesis.tables import with_column
from tests.simulated import concretes

REAL = concretes()
CEMENT, SLAG, WATER, SAND, GRAVEL, AGE = REAL.X.T


def found(data):
    return [(each.column, each.terms, each.scale) for each in find_formulas(data.schema, data.X)]


@pytest.mark.parametrize(
    ("values", "terms", "scale"),
    [
        ((WATER / CEMENT).round(2), ((2,), (), (0,)), 1),
        (WATER / (CEMENT + SLAG), ((2,), (), (0, 1)), 1),
        ((100 * SLAG / (CEMENT + SLAG)).round(1), ((1,), (), (0, 1)), 100),
        (((SAND + GRAVEL) / CEMENT).round(3), ((3, 4), (), (0,)), 1),
        (CEMENT + SLAG, ((0, 1), (), ()), 1),
        (REAL.X[:, :5].sum(axis=1), ((0, 1, 2, 3, 4), (), ()), 1),
        (CEMENT * AGE, ((0,), (5,), ()), 1),
        ((CEMENT * 1.6856).round(1), ((0,), (), ()), pytest.approx(1.6856, abs=1e-4)),
    ],
)
def test_finds_ratios_sums_products_and_other_units(values, terms, scale):
    assert found(with_column(REAL, "x", values)) == [(6, terms, scale)]


@pytest.mark.parametrize("mixes", [10, 30, 120])
def test_finds_nothing_where_nothing_is_derived(mixes):
    assert [found(concretes(mixes, seed=seed)) for seed in range(5)] == [[]] * 5


def test_a_column_that_only_follows_a_ratio_loosely_is_not_derived():
    noise = np.random.default_rng(0).normal(1, 0.03, len(REAL))
    assert found(with_column(REAL, "x", (WATER / CEMENT * noise).round(2))) == []


def test_survives_a_typing_error_and_a_blank():
    ratio = (WATER / CEMENT).round(2)
    ratio[:2] = 45, np.nan
    assert found(with_column(REAL, "w/c", ratio)) == [(6, ((2,), (), (0,)), 1)]


def test_a_formula_comes_after_those_it_uses():
    data = with_column(with_column(REAL, "w/c", WATER / CEMENT), "w/c × age", WATER / CEMENT * AGE)
    X = data.X.copy()
    X[:, 6:] = 0
    for formula in find_formulas(data.schema, data.X):
        formula.apply(X)
    np.testing.assert_allclose(X, data.X)


def test_a_weighted_sum_is_found_and_can_be_worked_out_again():
    data = with_column(REAL, "CaO", (0.64 * CEMENT + 0.41 * SLAG).round(1))
    (formula,) = find_formulas(data.schema, data.X)
    mix = np.array([[300.0, 100, 180, 800, 1000, 28, 0]])
    formula.apply(mix)
    assert mix[0, 6] == pytest.approx(233, abs=0.1)
    assert formula.words(data.schema) == "a sum over the ingredients"
