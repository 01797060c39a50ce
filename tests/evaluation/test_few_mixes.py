from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.schema import Target
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.borrowing import choose_borrowing
from pozzolan.evaluation.gates import fails_against_baseline
from pozzolan.evaluation.nested import evaluate
from pozzolan.evaluation.other_tables import read_other_tables
from pozzolan.recipe.sections import Search
from pozzolan.scoring.bootstrap import score_intervals
from pozzolan.scoring.folds import BY_MIX
from pozzolan.scoring.metrics import loss
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.few_mixes import skips_search
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.workers.local import InlineWorker
from tests.simulated import SCHEMA, concretes, graded

OWN, NEW = concretes(3), concretes(40, seed=9)


def trained(data, borrowed=None):
    problem, search, workers = Problem(data, plan_folds(data, 0), True, 0, borrowed), Search(), InlineWorker()
    tuning = choose_borrowing(
        problem, tune(problem, search, create_studies(problem, search), workers), workers
    )
    return evaluate(problem, tuning, workers, 0.9, {}, {})


def error(evaluated):
    return loss(NEW.y, evaluated.model.estimate(NEW.X))


def literature(change=lambda y: y):
    data = concretes(30, seed=5)
    return replace(data, y=change(data.y), sources=np.full(len(data), "other", dtype=object))


def borrow(folder, frame, own=OWN):
    frame.to_csv(folder / "other.csv", index=False)
    return read_other_tables([own], [str(folder / "other.csv")])[0]


@pytest.fixture(scope="module")
def alone():
    return trained(OWN)


@pytest.mark.parametrize("mixes", [1, 3])
def test_a_held_out_mix_has_no_say_in_its_own_prediction(mixes):
    data = concretes(mixes)
    first = data.mixes == data.mixes[0]
    before, after = (
        trained(each).evaluation.held_out for each in (data, replace(data, y=data.y * (1 + 2 * first)))
    )
    assert sorted(before.rows) == list(range(len(data)))
    assert before.predicted[first[before.rows]] == pytest.approx(after.predicted[first[after.rows]])


def test_three_mixes_predict_new_ones_and_say_how_much_they_rest_on_knowledge(alone):
    assert error(alone) < 0.7 * loss(NEW.y, np.full(len(NEW), OWN.y.mean()))
    assert 1 > alone.evaluation.reliance.share > trained(concretes(8)).evaluation.reliance.share > 0
    assert "rests on general knowledge" in alone.evaluation.reliance.sentence("MPa")


def test_only_a_model_that_rests_on_knowledge_passes_the_gate_on_a_handful_of_mixes(alone):
    held_out = alone.evaluation.held_out
    assert fails_against_baseline(held_out) is None
    assert "too few mixes" in fails_against_baseline(held_out.replace(rests_on_knowledge=False))


@pytest.mark.parametrize(
    ("mixes", "families", "skips"),
    [(9, ["xgboost"], True), (12, ["xgboost"], False), (19, [], True), (20, [], False)],
)
def test_few_mixes_are_not_searched(mixes, families, skips):
    assert skips_search(concretes(mixes), BY_MIX, Search(families=families)) == skips


def test_the_interval_of_an_error_from_three_mixes_holds_the_truth():
    errors = np.random.default_rng(0).normal(size=(60, 3))
    spans = [score_intervals(np.full(3, 40.0), 40 + each, np.arange(3))["rmse"] for each in errors]
    assert np.mean([low <= 1 <= high for low, high in spans]) > 0.9


def test_a_like_table_is_borrowed_from_and_never_tested_on(alone):
    both = trained(OWN, literature())
    assert both.evaluation.borrowing.is_used and error(both) < error(alone)
    assert both.evaluation.borrowing.loss_alone == pytest.approx(alone.evaluation.test["rmse"])
    assert len(both.evaluation.held_out.rows) == len(both.model.data) == len(OWN)


def test_a_table_that_misleads_is_left_out(alone):
    both = trained(OWN, literature(lambda y: y.max() + 5 - y))
    assert not both.evaluation.borrowing.is_used and error(both) == pytest.approx(error(alone))


def test_another_table_is_read_by_meaning_and_converted(tmp_path):
    theirs = concretes(20, seed=5)
    frame = theirs.to_frame()
    frame["Strength (MPa)"] *= 145.038
    headers = [
        "OPC (kg/m3)",
        "GGBS (kg/m3)",
        "Water",
        "Fine aggregate",
        "Coarse aggregate",
        "Age",
        "fc (psi)",
    ]
    data, _ = borrow(tmp_path, frame.set_axis(headers, axis=1).iloc[:, [5, 4, 3, 2, 1, 0, 6]])
    assert pytest.approx(theirs.X) == data.X and data.y == pytest.approx(theirs.y, rel=1e-4)
    assert set(data.sources) == {"other.csv"}


def test_rounded_copies_of_own_mixes_are_not_borrowed_at_any_age(tmp_path):
    frame = concretes(3, (3, 56)).join(concretes(20, seed=5)).to_frame()
    frame.iloc[:, :5] = (frame.iloc[:, :5] / 5).round() * 5
    data, notes = borrow(tmp_path, frame.drop(columns="Sand (kg/m3)"))
    assert len(data) == 60 and "6 are copies of your mixes" in notes[0]


def test_rows_of_another_binder_or_age_are_not_borrowed(tmp_path):
    frame = concretes(20, seed=5).to_frame()
    frame.insert(1, "Silica fume (kg/m3)", np.repeat([0, 30], 30))
    own = concretes(3, (28,))
    own = replace(own, schema=SCHEMA.replace(inputs=SCHEMA.inputs[:5]), X=own.X[:, :5])
    data, notes = borrow(tmp_path, frame, own)
    assert (
        len(data) == 10
        and "30 use 'Silica fume (kg/m3)'" in notes[0]
        and "20 were not tested at 28" in notes[0]
    )


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (graded(), "classes"),
        (replace(OWN, schema=SCHEMA.replace(target=Target(name="Slump (mm)"))), "none of Slump"),
    ],
)
def test_a_table_of_another_property_is_refused(tmp_path, own, message):
    with pytest.raises(PozzolanError, match=message):
        borrow(tmp_path, NEW.to_frame(), own)
