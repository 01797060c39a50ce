from contextlib import closing
from dataclasses import replace

import numpy as np
import optuna
import pytest

from pozzolan.errors import PozzolanError
from pozzolan.evaluation.nested import evaluate
from pozzolan.models.families import FAMILIES
from pozzolan.recipe.sections import Search
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.trial import pareto_front
from pozzolan.search.tuning import attach_archives, create_studies, fingerprint, tune
from pozzolan.workers.local import InlineWorker, LocalWorkers
from tests.simulated import concretes, graded

DATA = concretes(110, (7, 28))
QUICK = ("linear", "svm", "knn")
SAMPLERS = ["fbio", "nsga2", "tpe", "random"]


def problem_of(data, seed=0):
    return Problem(data, plan_folds(data, seed), True, seed)


def run(data=DATA, seed=0, workers=None, storage=None, **settings):
    problem, search = problem_of(data, seed), Search(**{"families": QUICK, "trials": 6} | settings)
    studies = create_studies(problem, search)
    if storage:
        attach_archives(studies, storage, fingerprint(problem, search))
    return tune(problem, search, studies, workers or InlineWorker())


def judged(data, **settings):
    return evaluate(problem_of(data), run(data, **settings), InlineWorker(), 0.9, {}, {})


def history(tuning):
    return [(t.study, t.number, t.params, t.outcome.state, t.outcome.fold_losses) for t in tuning.trials]


@pytest.fixture(scope="module")
def three_workers():
    with closing(LocalWorkers(3)) as workers:
        yield workers


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_same_seed_gives_the_same_trials_whatever_the_workers(sampler, three_workers):
    alone = history(run(sampler=sampler, trials=14))
    assert history(run(sampler=sampler, trials=14, workers=three_workers)) == alone
    assert [trial[2] for trial in history(run(sampler=sampler, trials=14, seed=1))] != [t[2] for t in alone]


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_search_that_is_stopped_and_extended_is_the_same_as_one_run(sampler):
    storage = optuna.storages.InMemoryStorage()
    run(sampler=sampler, trials=9, storage=storage)
    resumed, whole = run(sampler=sampler, trials=18, storage=storage), run(sampler=sampler, trials=18)
    assert resumed.resumed == 9 * len(QUICK)
    assert history(resumed) == history(whole)
    assert resumed.served.cv == whole.served.cv
    assert [len(storage.get_all_trials(each._study_id)) for each in storage.get_all_studies()] == [18] * 3


def test_other_data_or_settings_resume_nothing():
    storage = optuna.storages.InMemoryStorage()
    run(storage=storage)
    assert run(replace(DATA, y=DATA.y + 0.01), storage=storage).resumed == 0
    assert run(seed=1, storage=storage).resumed == 0
    assert run(sampler="tpe", storage=storage).resumed == 0


def test_held_out_targets_change_neither_trials_nor_winner_nor_intervals():
    y, held_out = DATA.y.copy(), problem_of(DATA).plan.served.test
    y[held_out] = np.random.default_rng(0).uniform(1, 200, len(held_out))
    families = ("gaussian_process", "xgboost", "svm")
    assert history(run(families=families, trials=2)) == history(
        run(replace(DATA, y=y), families=families, trials=2)
    )
    true, false = (
        judged(each, families=families, trials=2).evaluation for each in (DATA, replace(DATA, y=y))
    )
    assert true.weights == false.weights
    assert np.array_equal(true.held_out.predicted, false.held_out.predicted)
    assert np.array_equal(true.held_out.lower, false.held_out.lower)
    assert true.test["r2"] > 0.9 > 0 > false.test["r2"]


@pytest.mark.parametrize("mixes", [60, 400])
def test_with_targets_shuffled_between_mixes_r2_is_about_zero(mixes):
    data = concretes(mixes, (28, 28, 28))  # replicates, which a leak would give away
    y = np.random.default_rng(0).permutation(data.y.reshape(mixes, 3)).ravel()
    assert -0.3 < judged(replace(data, y=y), families=("knn", "linear"), trials=4).evaluation.test["r2"] < 0.1


def test_hopeless_trials_stop_early():
    pruned = [trial for trial in run(trials=16).trials if trial.outcome.state == "pruned"]
    assert pruned and all(len(trial.outcome.folds) < 5 for trial in pruned)


def test_the_pareto_pick_has_the_smallest_gap_within_a_standard_error_of_the_best():
    tuning = run(families=("linear",), pareto=("svm",), trials=24)
    trials = [trial for trial in tuning.trials if trial.study == "svm_pareto"]
    front, picked = pareto_front(trials), trials[tuning.served.candidates["svm_pareto"].number]
    for trial in trials:
        ours = trial.outcome
        beaten = any(other.outcome.loss < ours.loss and other.outcome.gap < ours.gap for other in trials)
        assert beaten == (trial.params not in [each.params for each in front])
    lowest = front[0].outcome
    limit = lowest.loss + np.std(lowest.fold_losses, ddof=1) / 5**0.5
    assert picked.outcome.gap == min(each.outcome.gap for each in trials if each.outcome.loss <= limit)


def test_a_family_that_always_raises_is_recorded_and_the_others_go_on(monkeypatch):
    monkeypatch.setitem(FAMILIES, "svm", replace(FAMILIES["svm"], build=lambda *_: 1 / 0))
    tuning = run()
    assert {trial.outcome.state for trial in tuning.trials if trial.family == "svm"} == {"failed"}
    assert set(tuning.served.candidates) == {"linear", "knn"}
    with pytest.raises(PozzolanError, match=r"Every trial failed.*ZeroDivisionError"):
        run(families=("svm",))


def test_with_no_time_every_family_still_gets_one_trial():
    assert [trial.study for trial in run(trials=None, budget=1e-6).trials] == list(QUICK)


def test_the_served_model_has_every_row_and_each_familys_only_those_of_its_search():
    evaluated = judged(DATA)
    assert len(evaluated.model.data) == len(DATA)
    assert {len(model.data) for model in evaluated.by_family.values()} == {
        len(problem_of(DATA).plan.served.train)
    }
    assert set(evaluated.by_family) == set(QUICK)


def test_the_default_model_never_loses_strength_with_age():
    data = concretes(100, (1, 3, 7, 28, 56, 90))
    noisy = replace(data, y=data.y * np.random.default_rng(0).normal(1, 0.06, len(data)))
    model = judged(noisy, families=(), trials=1).model
    X = concretes(50, np.geomspace(0.5, 400, 40), seed=1).X
    assert np.diff(model.estimate(X).reshape(50, 40)).min() > -1e-4


def test_classes_are_chosen_by_log_loss_and_beat_the_majority():
    evaluation = judged(graded(150, ("low", "middle", "high")), trials=3).evaluation
    assert evaluation.winner == min(evaluation.leaderboard, key=lambda entry: entry.cv["log_loss"]).family
    assert evaluation.test["accuracy"] > 0.75
    assert evaluation.baseline["log_loss"] == pytest.approx(np.log(3))
