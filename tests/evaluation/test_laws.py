from dataclasses import replace

import numpy as np
import pytest

from pozzolan.evaluation.laws import fit_laws, water_binder
from pozzolan.recipe.sections import Validation
from pozzolan.scoring.planning import plan_folds
from tests.simulated import concretes, graded

DATA = concretes(40)
PLAN = plan_folds(DATA, 0, Validation())
TESTED = np.concatenate([each.test for each in PLAN.tested])
COLUMNS = DATA.to_frame()
RATIO = (COLUMNS["Water (kg/m3)"] / (COLUMNS["Cement (kg/m3)"] + COLUMNS["Slag (kg/m3)"])).to_numpy()
AGEING = np.exp(0.25 * (1 - np.sqrt(28 / COLUMNS["Age (days)"].to_numpy())))


@pytest.mark.parametrize(
    ("law", "strength", "equation"),
    [
        ("Abrams' law", 96 / 7**RATIO, "96 / 7^(w/b)"),
        ("Abrams' law", 14_000 / 7**RATIO, "14000 / 7^(w/b)"),
        ("Bolomey's law", 24 * (1 / RATIO - 0.5), "24 / (w/b) − 12"),
    ],
)
def test_a_law_recovers_its_own_constants(law, strength, equation):
    found = fit_laws(replace(DATA, y=strength * AGEING), PLAN)[law]
    assert found.equation == f"({equation}) × exp(0.25 (1 − √(28/t)))"
    assert found.predicted == pytest.approx((strength * AGEING)[TESTED])


def test_a_fold_is_predicted_without_its_own_results():
    held, y = PLAN.tested[0].test, DATA.y.copy()
    y[held] *= 3
    before, after = (fit_laws(each, PLAN)["Abrams' law"].predicted for each in (DATA, replace(DATA, y=y)))
    assert np.array_equal(before[: len(held)], after[: len(held)]) and not np.allclose(before, after)


def test_a_row_with_no_water_has_no_ratio_and_classes_have_no_laws():
    X = DATA.X.copy()
    X[0, DATA.schema.names.index("Water (kg/m3)")] = np.nan
    ratio = water_binder(replace(DATA, X=X))
    assert np.isnan(ratio[0]) and ratio[1:] == pytest.approx(RATIO[1:])
    classes = graded()
    assert not fit_laws(classes, plan_folds(classes, 0, Validation()))
