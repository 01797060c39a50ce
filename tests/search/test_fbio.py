import math
import pickle

import numpy as np
import optuna
import pytest
from hypothesis import given
from hypothesis import strategies as st
from optuna.distributions import FloatDistribution
from optuna.testing import pytest_samplers as conformance
from optuna.trial import TrialState

from pozzolan.errors import PozzolanError
from pozzolan.search.fbio import FBIOSampler

OPTIMUM = {"a": 2.6, "b": -1.7, "c": 3.1, "d": -2.9, "e": 0.8, "f": -3.4}
SPACE = dict.fromkeys(OPTIMUM, FloatDistribution(-5, 5))


def sphere(trial):
    return sum((trial.suggest_float(name, -5, 5) - centre) ** 2 for name, centre in OPTIMUM.items())


def searched(objective, trials, seed=0, population_size=10, **options):
    study = optuna.create_study(sampler=FBIOSampler(population_size, seed), **options)
    study.optimize(objective, n_trials=trials)
    return study


def points(study):
    return [trial.params for trial in study.trials]


def differences(one, other):
    return sum(not math.isclose(one[name], other[name], abs_tol=1e-9) for name in one)


class TestConformance(
    conformance.BasicSamplerTestCase,
    conformance.RelativeSamplerTestCase,
    conformance.SingleOnlySamplerTestCase,
):
    @pytest.fixture
    def sampler(self):
        return lambda: FBIOSampler(population_size=4, seed=0)


def test_beats_random_search_fifty_times_over_on_a_shifted_sphere():
    ours = np.median([searched(sphere, 1000, seed).best_value for seed in range(3)])
    draws = np.random.default_rng(0).uniform(-5, 5, (21, 1000, 6))
    random = np.median(((draws - list(OPTIMUM.values())) ** 2).sum(axis=2).min(axis=1))
    assert ours * 50 < random


def test_asking_in_batches_converges_and_gives_each_trial_its_own_step():
    study = optuna.create_study(sampler=FBIOSampler(seed=0))
    for _ in range(150):
        for trial in [study.ask(SPACE) for _ in range(4)]:
            study.tell(trial, sphere(trial))
    steps = [trial.system_attrs["fbio:step"] for trial in study.trials[12:]]
    assert steps == sorted(set(steps))
    assert study.best_value < 0.5


def test_maximising_mirrors_minimising():
    highest = searched(lambda trial: -sphere(trial), 80, direction="maximize")
    assert points(highest) == points(searched(sphere, 80))


def test_seeds_differ_and_no_seed_is_fresh_each_time():
    firsts = [searched(sphere, 1, seed).best_value for seed in (0, 1, None, None)]
    assert len(set(firsts)) == 4


@given(stop=st.integers(0, 30))
def test_a_pickled_study_goes_on_as_if_it_had_not_stopped(stop):
    study = pickle.loads(pickle.dumps(searched(sphere, stop, population_size=4)))
    study.optimize(sphere, n_trials=30 - stop)
    assert points(study) == points(searched(sphere, 30, population_size=4))


def test_a_new_sampler_resumes_a_stored_study(tmp_path):
    storage = f"sqlite:///{tmp_path}/study.db"
    searched(sphere, 7, population_size=4, storage=storage, study_name="s")
    resumed = searched(sphere, 9, population_size=4, storage=storage, study_name="s", load_if_exists=True)
    assert points(resumed) == points(searched(sphere, 16, population_size=4))


def test_threads_do_not_repeat_each_other():
    study = optuna.create_study(sampler=FBIOSampler(seed=0))
    study.optimize(sphere, n_trials=100, n_jobs=4)
    assert len({trial.value for trial in study.trials}) == 100


def test_enqueued_points_join_the_first_population():
    study = optuna.create_study(sampler=FBIOSampler(4, seed=0))
    study.enqueue_trial(OPTIMUM)
    study.enqueue_trial({"a": 1.0})
    study.optimize(sphere, n_trials=8)
    tried = points(study)
    assert (tried[0], tried[1]["a"]) == (OPTIMUM, 1.0)
    # The first sweep moves one coordinate of each member in turn.
    assert [differences(tried[seat], tried[4 + seat]) for seat in range(4)] == [1, 1, 1, 1]


def test_a_good_point_enqueued_later_takes_the_worst_seat():
    study = searched(sphere, 4, population_size=4)
    worst = int(np.argmax([trial.value for trial in study.trials]))
    study.enqueue_trial(OPTIMUM)
    study.optimize(sphere, n_trials=5)
    assert differences(OPTIMUM, points(study)[5 + worst]) == 1


@pytest.mark.parametrize("state", [TrialState.PRUNED, TrialState.FAIL])
def test_an_unfinished_trial_never_replaces_its_parent(state):
    study = searched(sphere, 4, population_size=4)
    for _ in range(40):
        trial = study.ask(SPACE)
        trial.report(-1.0, step=0)
        study.tell(trial, state=state)
    first_sweeps = [t for t in study.trials[4:] if t.system_attrs["fbio:step"] % 16 < 4]
    assert len(first_sweeps) > 8
    for trial in first_sweeps:
        assert differences(trial.params, study.trials[trial.system_attrs["fbio:step"] % 4].params) == 1


def test_works_under_a_pruner_that_splits_the_study():
    def objective(trial):
        value = sphere(trial)
        for step in range(9):
            trial.report(value, step)
            if trial.should_prune():
                raise optuna.TrialPruned
        return value

    study = searched(objective, 150, pruner=optuna.pruners.HyperbandPruner(1, 9), study_name="s")
    assert sum("fbio:step" in trial.system_attrs for trial in study.trials) == 150 - 3 * 10


@given(values=st.lists(st.sampled_from([0.0, 1.0, 1e308, -1e308, math.inf, -math.inf]), min_size=1))
def test_equal_and_infinite_scores_keep_the_search_moving(values):
    def objective(trial):
        sphere(trial)
        return values[trial.number % len(values)]

    study = searched(objective, 24, population_size=4)
    assert all("fbio:step" in trial.system_attrs for trial in study.trials[4:])


def test_tunes_the_parameters_of_a_branch():
    def objective(trial):
        if trial.suggest_categorical("kind", ["flat", "bowl", None]) != "bowl":
            return 1 + trial.suggest_int("height", 1, 9)
        rate, depth = trial.suggest_float("rate", 1e-5, 1, log=True), trial.suggest_float("depth", 0, 10)
        return (math.log10(rate) + 1) ** 2 + (depth - 7) ** 2

    assert np.median([searched(objective, 400, seed).best_value for seed in range(3)]) < 0.005


def test_follows_a_range_that_is_widened():
    study = searched(lambda trial: abs(trial.suggest_float("x", 0, 1) - 8), 20)
    study.optimize(lambda trial: abs(trial.suggest_float("x", 0, 10) - 8), n_trials=150)
    assert study.best_value < 0.05


def test_spends_no_move_on_a_point_already_tried_and_outlasts_a_small_grid():
    study = searched(lambda trial: trial.suggest_int("i", 0, 4) + trial.suggest_int("j", 0, 4), 60)
    moves = [trial for trial in study.trials if "fbio:step" in trial.system_attrs]
    assert len(moves) > 10
    assert not any(trial.params in points(study)[: trial.number] for trial in moves)
    assert study.best_value == 0


def test_refuses_several_objectives_and_a_tiny_population():
    study = optuna.create_study(sampler=FBIOSampler(), directions=["minimize", "minimize"])
    with pytest.raises(ValueError, match="cannot be used for multi-objective"):
        study.ask(SPACE)
    with pytest.raises(PozzolanError, match="population_size is 3, but must be at least 4"):
        FBIOSampler(population_size=3)
