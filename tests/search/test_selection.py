import numpy as np
import pytest

from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.selection import select
from pozzolan.search.trial import Outcome, Trial
from tests.simulated import concretes

DATA = concretes(200)
PLAN = plan_folds(DATA, 0)
Y = DATA.y[PLAN.served.train]
FIRST, SECOND, THIRD = np.random.default_rng(0).normal(size=(3, len(Y)))


def selected(**errors):
    trials = [
        Trial(
            partition=PLAN.served.name,
            study=family,
            family=family,
            sampler="fbio",
            number=0,
            params={},
            outcome=Outcome(state="complete", predicted=Y + error),
        )
        for family, error in errors.items()
    ]
    return select(Problem(DATA, PLAN, True, 0), PLAN.served, [(trial, 1) for trial in trials])


def test_the_blend_wins_only_when_it_is_better():
    assert selected(svm=FIRST, knn=SECOND).winner == "blend"
    assert selected(svm=FIRST, knn=1.1 * FIRST).winner == "svm"


def test_a_less_trusted_family_needs_a_real_lead():
    assert selected(gaussian_process=FIRST, lightgbm=0.97 * FIRST).winner != "lightgbm"
    assert selected(gaussian_process=FIRST, lightgbm=0.7 * FIRST).winner == "lightgbm"


def test_default_trees_are_served_alone_only_when_the_blend_gives_the_process_no_weight():
    assert selected(gaussian_process=FIRST, xgboost=0.7 * FIRST).winner == "blend"
    assert selected(gaussian_process=FIRST, xgboost=0.2 * FIRST).winner == "xgboost"


def test_a_family_whose_strength_may_dip_with_age_stays_out_of_a_blend_of_sound_ones():
    assert set(selected(xgboost=FIRST, extra_trees=SECOND, svm=THIRD).blend) == {"xgboost", "extra_trees"}
    assert set(selected(xgboost=FIRST, svm=THIRD).blend) == {"xgboost", "svm"}


def test_trees_join_the_process_only_for_a_clear_gain():
    slight = selected(gaussian_process=FIRST, xgboost=0.97 * FIRST)
    assert slight.cv["blend"]["rmse"] < slight.cv["gaussian_process"]["rmse"]
    assert slight.winner == "gaussian_process"
    assert selected(gaussian_process=FIRST, xgboost=SECOND).winner == "blend"


def test_a_default_family_that_ignores_the_rule_on_water_gets_a_tenth_at_most():
    selection = selected(gaussian_process=FIRST, xgboost=SECOND, extra_trees=0.3 * THIRD)
    assert selection.weights()["extra_trees"] == pytest.approx(0.1, abs=0.005)
    assert selected(gaussian_process=FIRST, svm=0.3 * THIRD).winner == "svm"
