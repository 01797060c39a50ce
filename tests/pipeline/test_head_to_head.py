"""Versions whose tables were grouped or split in other ways, as those of two releases may be."""

from dataclasses import replace

import numpy as np
import pytest

from pozzolan.evaluation.gates import fails_against_production
from pozzolan.evaluation.nested import evaluate
from pozzolan.pipeline.head_to_head import head_to_head
from pozzolan.pipeline.results import Provenance, Results
from pozzolan.recipe import build_recipe
from pozzolan.scoring.metrics import loss
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.workers.local import InlineWorker
from tests.evaluation.test_pairing import in_us_units
from tests.simulated import concretes, graded

DATA = concretes(110, (28,))


@pytest.fixture
def version(tmp_path_factory):
    def version(data, family="linear"):
        search = {"families": [family], "trials": 1}
        recipe = build_recipe({"name": "m", "data": {"files": []}, "search": search})
        problem, workers = Problem(data, plan_folds(data, 0), True, 0), InlineWorker()
        tuning = tune(problem, recipe.search, create_studies(problem, recipe.search), workers)
        results = Results(tmp_path_factory.mktemp("version"))
        data.save(results.fresh("compile"))
        problem.plan.save(results.folder / "compile/folds.csv")
        tuning.save(results.folder / "tune/tuning.json")
        evaluation = evaluate(problem, tuning, workers, 0.9, {}, {}).evaluation
        evaluation.save(results.folder / "evaluate/evaluation.json")
        made = Provenance(recipe=recipe, data_hash="", files={}, git_commit="", libraries={})
        made.save(results.folder / "provenance.json")
        return results

    return version


def test_the_same_split_in_another_unit_uses_the_stored_predictions(version):
    both = head_to_head(version(in_us_units(DATA)), version(DATA))
    assert not both.refitted and both.new == pytest.approx(both.production, rel=0.02)


@pytest.mark.parametrize("data", [DATA, graded(110)], ids=["numbers", "classes"])
def test_with_no_held_out_row_in_common_production_is_fitted_again(version, data):
    new = version(data)
    both = head_to_head(new, version(replace(data, mixes=2**62 - data.mixes // 2)))
    assert both.refitted and len(both.measured) == len(new.evaluation.held_out.rows)
    assert loss(both.measured, both.production) == pytest.approx(loss(both.measured, both.new), rel=0.2)


def test_a_worse_version_is_still_refused(version):
    data = concretes(200)
    both = head_to_head(version(replace(data, mixes=data.mixes + 1), "knn"), version(data))
    assert both.refitted and "worse than" in fails_against_production(both, strict=True)


def test_a_figure_that_leaked_does_not_keep_an_honest_version_out(version):
    tripled = DATA.take(np.repeat(np.arange(len(DATA)), 3))
    tripled = replace(tripled, y=tripled.y + np.tile([0, 0.01, 0.02], len(DATA)))
    parted = replace(tripled, mixes=np.random.default_rng(0).integers(2**62, size=len(tripled)))
    new, leaky = version(tripled, "xgboost"), version(parted, "xgboost")
    assert leaky.evaluation.test["rmse"] < 0.6 * new.evaluation.test["rmse"]
    both = head_to_head(new, leaky)
    assert loss(both.measured, both.production) == pytest.approx(new.evaluation.test["rmse"], rel=0.2)


def test_tables_with_no_test_in_common_are_not_compared(version):
    assert head_to_head(version(DATA), version(concretes(110, (28,), seed=1))) is None
