"""One small search, to be run on any kind of workers."""

from pozzolan.recipe.sections import Search
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import attach_archives, create_studies, tune
from tests.faults.tasks import Sabotaged
from tests.simulated import concretes


def small_problem():
    data = concretes(110, (7, 28))
    return Problem(data, plan_folds(data, 0), True, 0)


def search(workers, families=("linear", "xgboost"), storage=None, on_trial=lambda trial: None):
    problem, settings = small_problem(), Search(families=families, trials=6)
    studies = create_studies(problem, settings)
    if storage:
        attach_archives(studies, storage, "m")
    return tune(problem, settings, studies, workers, on_trial=on_trial)


def results(tuning):
    return [(t.study, t.params, t.outcome.state, t.outcome.fold_losses) for t in tuning.trials]


def check_that_bad_trials_fail_alone(workers):
    outcomes = [trial.outcome for trial in search(Sabotaged(workers), ("knn",)).trials]
    assert [outcome.state == "failed" for outcome in outcomes] == [True] * 3 + [False] * 3
    for outcome, words in zip(outcomes, ("on purpose", "took over 0.5 s", "process died"), strict=False):
        assert words in outcome.reason
