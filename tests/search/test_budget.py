import time

import pytest

from pozzolan.evaluation.nested import evaluate
from pozzolan.recipe.sections import Search
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import TRIALS_IN_A_BUDGET, create_studies, tune
from pozzolan.workers.local import InlineWorker
from tests.simulated import concretes

DATA = concretes(110, (28,))


@pytest.fixture
def problem(monkeypatch):
    """On a clock that moves only while learners are fitted, by a cost for each row."""
    now, fit = [0.0], Problem.fit

    def charged_fit(self, family, training, settings):
        effort = {1: 1, 2: 1.7, "auto": 2}[settings.get("views", 1)] / (2 if "steps" in settings else 1)
        now[0] += effort * (len(training.z) / 70) ** 1.5
        return fit(self, family, training, settings)

    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(Problem, "fit", charged_fit)
    return Problem(DATA, plan_folds(DATA, 0), True, 0)


def tuned(problem, **settings):
    search = Search(families=("gaussian_process", "svm", "linear"), **settings)
    return tune(problem, search, create_studies(problem, search), InlineWorker())


@pytest.mark.parametrize("budget", [60, 120])
def test_the_search_and_the_fits_that_follow_keep_to_a_budget_and_use_most_of_it(problem, budget):
    evaluate(problem, tuned(problem, budget=budget), InlineWorker(), 0.9, {}, {})
    assert 0.5 * budget < time.perf_counter() <= budget


def test_without_a_limit_the_search_stops_when_it_stops_paying(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: 0.0)
    problem = Problem(DATA, plan_folds(DATA, 0), True, 0)
    default, exhaustive = (tuned(problem, **limit).served for limit in ({}, {"budget": 60}))
    assert exhaustive.candidates["linear"].trials == TRIALS_IN_A_BUDGET
    assert max(each.trials for each in default.candidates.values()) <= 13
    assert default.cv[default.winner]["rmse"] < 1.02 * exhaustive.cv[exhaustive.winner]["rmse"]
