from itertools import product

import numpy as np
import pandas as pd
import pytest

from pozzolan.data.columns.derived import find_formulas
from tests.data.synthesis.tables import with_column
from tests.data.tables import compiled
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


def test_a_share_of_few_rounded_values_is_found_in_a_central_composite_design():
    star = 2.8 * np.vstack([np.eye(5), -np.eye(5)])
    levels = np.vstack([list(product((-1, 1), repeat=5)), star]).T
    binder, ash, fume, ratio, dose = (
        centre + step * level
        for (centre, step), level in zip(
            [(500, 18), (20, 3.6), (5, 1.775), (0.38, 0.02), (1.25, 0.09)], levels, strict=True
        )
    )
    shares = {"Cement": 100 - ash - 3 * fume, "Fly ash": ash, "Limestone": 2 * fume, "Silica fume": fume}
    masses = {
        name: binder * share / 100 for name, share in (shares | {"Water": 100 * ratio, "SP": dose}).items()
    }
    masses["Sand"] = masses["Gravel"] = 1325 * (1 - binder / 2900 - masses["Water"] / 1000)
    frame = pd.DataFrame({"Total binder": binder} | masses).round(1).add_suffix(" (kg/m3)")
    ratios = {"W/B": ratio.round(2), "FA/B (%)": ash.round(), "SP/B (%)": dose.round(3)}
    rounded = {"LS/B (%)": (2 * fume).round(), "SF/B (%)": fume.round()}
    data = compiled(frame.assign(**ratios, **rounded, fc=20 / ratio + fume)).dataset
    assert set(rounded) <= {data.schema.names[each.column] for each in find_formulas(data.schema, data.X)}
