from dataclasses import replace

import numpy as np
import pytest

from pozzolan.evaluation.expansions import expand_folds, training_sets
from pozzolan.evaluation.nested import evaluate
from pozzolan.recipe.sections import Search, Synthesis
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.workers.local import InlineWorker
from tests.simulated import concretes

DATA = concretes(100, (7, 28))
PLAN = plan_folds(DATA, 0)


def expansions(data, labels):
    return expand_folds(Problem(data, PLAN, True, 0), Synthesis(rows=40, labels=labels), InlineWorker())


@pytest.mark.parametrize("labels", ["copula", "model"])
def test_a_folds_generator_sees_only_its_training_rows(labels):
    changed = np.concatenate([PLAN.served.test, PLAN.served.inner[0][1]])
    X, y = DATA.X.copy(), DATA.y.copy()
    X[changed] *= 1.1
    y[changed] *= 2
    before, after = expansions(DATA, labels), expansions(replace(DATA, X=X, y=y), labels)
    same = {name for name in before if before[name].data.digest == after[name].data.digest}
    assert same == {"fold-1-inner-1"}
    assert not set(training_sets(PLAN)["fold-1"]) & set(PLAN.served.test)


def verdict_with(synthetic):
    problem, search = Problem(DATA, PLAN, True, 0), Search(families=("knn",), trials=1)
    tuning = tune(problem, search, create_studies(problem, search), InlineWorker())
    tables = dict.fromkeys(training_sets(PLAN), synthetic)
    return evaluate(problem, tuning, InlineWorker(), 0.9, tables, {})


def test_rows_that_help_are_trained_on_but_do_not_widen_the_domain():
    evaluated = verdict_with(concretes(1500, (7, 28), seed=5))
    verdict = evaluated.evaluation.verdict
    assert verdict.served != "real"
    assert verdict.sentence.startswith("Adding synthetic rows helped")
    assert evaluated.evaluation.test["rmse"] == verdict.losses[verdict.served]
    assert len(evaluated.model.data) == len(DATA)


def test_rows_that_hurt_are_not():
    junk = concretes(300, (7, 28), seed=5)
    evaluation = verdict_with(replace(junk, y=junk.y[::-1])).evaluation
    assert evaluation.verdict.served == "real"
    assert evaluation.verdict.sentence.startswith("Adding synthetic rows hurt")
    assert evaluation.test["rmse"] == evaluation.verdict.losses["real"]
