from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pozzolan.data.schema import Column, Role
from pozzolan.evaluation.nested import evaluate
from pozzolan.models.families import FAMILIES
from pozzolan.models.intervals import Residuals
from pozzolan.models.model import Model
from pozzolan.models.storage import load_model, save_model
from pozzolan.models.training import Training
from pozzolan.recipe.sections import Search
from pozzolan.scoring.planning import plan_folds
from pozzolan.scoring.splittings import BY_SOURCE
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.workers.local import InlineWorker
from tests.simulated import SCHEMA, concretes

FLY_ASH = "Fly ash (kg/m3)"
DATA = concretes(40, (7, 28))
CEMENT, AGE = SCHEMA.names[0], SCHEMA.names[5]
PLAIN = pd.DataFrame([[360, 0, 180, 780, 1030, 28]], columns=SCHEMA.names)
REPLACED = PLAIN.assign(**{CEMENT: 220, FLY_ASH: 140})


def blended(data):
    """Half trees, with intervals calibrated on errors of 4%."""
    settings = {"gaussian_process": {"views": 1}, "xgboost": {"n_estimators": 50}}
    members = {name: FAMILIES[name].fit(Training.prepare(data), own, 0) for name, own in settings.items()}
    model = Model.around(data, members, dict.fromkeys(members, 0.5))
    predicted = data.y * np.random.default_rng(0).normal(1, 0.04, len(data))
    return model.calibrated(Residuals(data.y, predicted, np.full(len(data), 0.5), data.mixes), 0.9)


@pytest.fixture(scope="module")
def model():
    return blended(DATA)


def answer(model, mix):
    row = model.predict(mix).iloc[0]
    return row.prediction, (row.upper - row.lower) / row.prediction, row.warning


@pytest.mark.parametrize("has_column", [False, True])
def test_an_untested_addition_is_predicted_from_knowledge_with_a_wide_interval(model, has_column):
    if has_column:
        schema = SCHEMA.replace(
            inputs=(*SCHEMA.inputs, Column(name=FLY_ASH, role=Role.FLY_ASH, unit="kg/m3"))
        )
        model = blended(replace(DATA, schema=schema, X=np.column_stack([DATA.X, 0 * DATA.y])))
    plain, width, warning = answer(model, PLAIN.assign(**{FLY_ASH: 0}))
    replaced, wider, new_warning = answer(model, REPLACED)
    assert 0.6 * plain < replaced < 0.85 * plain
    assert replaced > 1.15 * answer(model, REPLACED.assign(**{FLY_ASH: 0}))[0]
    assert wider > 2 * width
    assert "general knowledge" not in warning
    assert f"No tested mix has {FLY_ASH}" in new_warning and "ignored" not in new_warning


def test_an_untested_addition_is_converted_and_a_blank_is_none(model):
    in_pounds = REPLACED.drop(columns=FLY_ASH).assign(**{"Fly ash (lb/yd3)": 140 / 0.593276})
    assert answer(model, in_pounds)[:2] == pytest.approx(answer(model, REPLACED)[:2], rel=1e-4)
    assert answer(model, PLAIN.assign(**{FLY_ASH: np.nan})) == answer(model, PLAIN)


@pytest.mark.parametrize("header", ["Superplasticizer (kg/m3)", "Fly ash (%)", "Rubber (kg/m3)"])
def test_a_column_that_knowledge_cannot_use_is_still_ignored_with_a_warning(model, header):
    prediction, _, warning = answer(model, PLAIN.assign(**{header: 5}))
    assert prediction == answer(model, PLAIN)[0]
    assert f"{header} is ignored" in warning


def test_recycled_aggregate_weakens(model):
    mix = PLAIN.assign(**{SCHEMA.names[4]: 0, "Recycled coarse aggregate (kg/m3)": 1030})
    assert 0.75 < answer(model, mix)[0] / answer(model, PLAIN)[0] < 0.95


@pytest.mark.parametrize("has_column", [False, True])
def test_untested_ages_follow_knowledge_even_where_trees_are_level(has_column):
    data = concretes(40, (28,))
    if not has_column:
        data = replace(data, schema=SCHEMA.replace(inputs=SCHEMA.inputs[:5]), X=data.X[:, :5])
    model = blended(data)
    young, usual, old = (answer(model, PLAIN.assign(**{AGE: days})) for days in (2, 28, 365))
    assert young[0] < 0.65 * usual[0] and 1.1 * usual[0] < old[0] < 1.5 * usual[0]
    assert min(young[1], old[1]) > 1.3 * usual[1]
    assert ["general knowledge" in each[2] for each in (young, usual, old)] == [True, False, True]


def test_a_stored_model_knows_its_sources_and_covers_new_ones(tmp_path):
    def of_sources(count, seed, prefix):
        data, rng = concretes(10 * count, (28,), seed=seed), np.random.default_rng(seed)
        source = np.arange(len(data)) % count
        names = np.array([f"{prefix} {i}" for i in range(count)], dtype=object)
        y = data.y * rng.normal(1, 0.15, count)[source]
        return replace(data, schema=SCHEMA.replace(source_column="Study"), y=y, sources=names[source])

    data, new = of_sources(15, 0, "Lab"), of_sources(40, 1, "New")
    problem, search = Problem(data, plan_folds(data, 0), True, 0), Search(families=("gaussian_process",))
    tuning = tune(problem, search, create_studies(problem, search), InlineWorker())
    evaluated = evaluate(
        problem, tuning, InlineWorker(), 0.9, {}, {BY_SOURCE.name: BY_SOURCE.splits(data, 0)}
    )
    by_source = evaluated.evaluation.stricter[BY_SOURCE.name]
    assert evaluated.evaluation.test["rmse"] < 0.6 * by_source.scores["rmse"]
    assert 0.8 < by_source.covered < 0.97

    save_model(evaluated.model, tmp_path)
    model = load_model(tmp_path)
    known = model.predict(data.to_frame().assign(Study=[name.upper() for name in data.sources]))
    assert known.prediction.to_numpy() == pytest.approx(model.estimate(data.X, data.sources))
    assert not known.warning.str.contains("source").any()
    for frame in (new.to_frame(), new.to_frame().assign(Study=new.sources)):
        answers = model.predict(frame)
        assert 0.75 < np.mean((answers.lower < new.y) & (new.y < answers.upper)) < 0.97
    assert answers.warning.str.contains("was not in training").all()
