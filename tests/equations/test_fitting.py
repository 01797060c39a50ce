from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Column, Schema, Target
from pozzolan.equations.description import Written
from pozzolan.equations.fitting import fit_equation
from pozzolan.equations.selection import Regression
from pozzolan.errors import PozzolanError
from pozzolan.scoring.planning import plan_folds
from tests.equations.conftest import assessed
from tests.simulated import concretes, graded


def table(X, y):
    schema = Schema(inputs=tuple(Column(name=f"x{i}") for i in range(X.shape[1])), target=Target(name="y"))
    return Dataset(schema, X, y, np.arange(len(y)), np.full(len(y), ""), np.full(len(y), "made up:1"))


def test_it_follows_a_strength_with_a_category_and_blanks(assessment):
    assert len(assessment.equation.terms) <= 12
    assert assessment.test["r2"] > 0.93
    assert {6, 7} <= set(assessment.equation.inputs)


def test_held_out_rows_have_no_say(data, assessment):
    held = np.isin(np.arange(len(data)), assessment.held_out.rows)
    changed = replace(data, y=np.where(held, 1.0, data.y), X=data.X.copy())
    changed.X[held, 0] *= 3
    other = assessed(changed, plan_folds(data, 0))
    assert Written(other.equation).text == Written(assessment.equation).text
    assert other.test["rmse"] > 3 * assessment.test["rmse"]


def test_each_fold_of_a_small_table_has_its_own_equation():
    assessment = assessed(concretes(12, (28,)))
    assert len({Written(each).formula() for each in assessment.by_fold.values()}) == 5
    assert len(assessment.equation.seen) == len(assessment.predicted) == 12


def test_three_mixes_of_a_strength_give_the_textbooks_laws():
    equation = fit_equation(concretes(3))
    assert equation.uses_knowledge
    assert "* ln(W/" in (formula := Written(equation).formula()) and "/sqrt(t)" in formula
    assert equation.coefficients[1] < 0 and equation.coefficients[2] < 0


def test_an_exact_law_of_either_sign_is_found():
    X = np.random.default_rng(0).uniform(1, 5, (40, 3))
    equation = fit_equation(table(X, 3 * X[:, 0] - 2 * X[:, 1] - 4))
    assert equation.inputs == [0, 1] and not equation.exponential
    assert equation.coefficients == pytest.approx((-4, 3, -2), abs=0.02)


def test_noise_gets_few_terms():
    rng = np.random.default_rng(0)
    assert len(fit_equation(table(rng.uniform(1, 5, (60, 4)), rng.normal(size=60))).terms) <= 3


def test_classes_are_refused():
    with pytest.raises(PozzolanError, match="predicts classes"):
        assessed(graded(40))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(2, 12), st.sampled_from([1e-6, 1, 1e6]), st.integers(-1, 1))
def test_any_small_table_gets_an_equation_that_holds_for_its_own_rows(seed, rows, scale, lowest):
    rng = np.random.default_rng(seed)
    X = rng.choice([lowest, lowest + 1, lowest + 7 / 3, np.nan], (rows, 2)) * scale
    equation = fit_equation(table(X, rng.integers(lowest, 3, rows) * scale), most_terms=4)
    assert len(equation.terms) <= 4 and Written(equation).text
    assert np.isfinite(equation.estimate(X)).all() and equation.is_in_range(X).all()


def test_a_swap_drops_a_column_that_only_looked_best():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    columns = np.column_stack([a + b + 0.5 * noise, a, b])
    regression = Regression(columns, 1 + a + b, np.ones(200), np.full(3, 1e-9))
    assert [sorted(each) for each in regression.subsets([], 3)] == [[], [0], [1, 2]]
    assert regression.coefficients([1, 2]) == pytest.approx([1, 1, 1])
