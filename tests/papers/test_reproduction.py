from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from pozzolan.papers.picking import fit_plainly, pick_settings
from pozzolan.papers.protocol import figures_of, play, random_round, synthesize, unseen_round
from pozzolan.papers.reproduction import Findings, run_paper
from pozzolan.papers.table import tabulate
from pozzolan.recipe.paper import Figure, Paper, PaperModel
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.workers.local import InlineWorker
from tests.simulated import concretes, graded

DATA = concretes(40)
PLAN = plan_folds(DATA, 0)
R2 = Figure("test", "r2")
ON_TEST = {"rows": "test", "metric": "r2"}
NEIGHBOURS = {"family": "knn", "grid": [{"n_neighbors": [1, 2, 4, 8, 16]}], "pick": ON_TEST}


def paper(model, **keys):
    keys = {"citation": "Simulated", "test_size": 0.25, "metrics": ["r2"], "seeds": 3} | keys
    return Paper(models={"Model": model}, **keys)


def played(protocol, round_, outside=None):
    return play(None, (round_, protocol, protocol.models["Model"], outside))


def scaled(learner):
    return make_pipeline(StandardScaler(), learner)


def test_a_split_and_its_folds_score_as_in_scikit_learn():
    protocol = paper({"family": "svm", "settings": {"C": 30}}, metrics=["r2", "kfold_r2"], kfold=4)
    figures = played(protocol, random_round(DATA, protocol, 7)).figures
    train, test = train_test_split(np.arange(len(DATA)), test_size=0.25, random_state=7)
    machine, rows = scaled(SVR(C=30)).fit(DATA.X[train], DATA.y[train]), np.concatenate([train, test])
    folds = cross_val_score(machine, DATA.X[rows], DATA.y[rows], cv=KFold(4, shuffle=True, random_state=7))
    on_train, on_test = (machine.score(DATA.X[part], DATA.y[part]) for part in (train, test))
    assert figures[R2] == pytest.approx(on_test, abs=1e-4)
    assert figures["kfold", "r2"] == pytest.approx(folds.mean(), abs=1e-4)
    assert figures["overall", "r2"] == pytest.approx(0.75 * on_train + 0.25 * on_test, abs=1e-4)


def test_the_best_sub_model_is_that_of_separate_fits():
    sizes = [1, 2, 3, 5, 8]
    protocol = paper({"family": "random_forest", "sizes": sizes, "pick": ON_TEST})
    round_ = random_round(DATA, protocol, 1)
    forests = (scaled(RandomForestRegressor(size, random_state=1)) for size in sizes)
    scores = [
        each.fit(round_.train.X, round_.train.y).score(round_.test.X, round_.test.y) for each in forests
    ]
    result = played(protocol, round_)
    assert result.settings == {"n_estimators": sizes[np.argmax(scores)]}
    assert result.figures[R2] == pytest.approx(max(scores), abs=5e-3)


def test_a_classifier_answers_with_its_own_labels():
    data = graded(60)
    expected = scaled(SVC(C=0.1)).fit(data.X, data.y).predict(data.X)
    assert (fit_plainly("svm", data, {"C": 0.1}, 0)(data.X).argmax(axis=1) == expected).all()


@pytest.mark.parametrize(("rows", "neighbours"), [("test", 30), ("train_and_test", 1)])
def test_training_rows_in_the_pick_reward_learning_noise_by_heart(rows, neighbours):
    noise = replace(DATA, y=np.random.default_rng(0).normal(size=len(DATA)))
    model = PaperModel(family="knn", grid=[{"n_neighbors": [1, 30]}], pick={"rows": rows, "metric": "rmse"})
    holdout = noise.take(np.arange(60)), noise.take(np.arange(60, 120))
    assert pick_settings(model, [holdout], 0) == {"n_neighbors": neighbours}


@pytest.mark.parametrize("search", [{"sampler": "fbio"}, {"sampler": "nsga2", "pareto": True}])
def test_a_search_finds_a_good_setting_and_repeats_itself(search):
    search = search | {"trials": 20, "space": {"alpha": {"low": 0.01, "high": 1e6, "log": True}}}
    model = PaperModel(family="linear", search=search, pick=ON_TEST)
    holdouts = [(DATA.take(np.arange(90)), DATA.take(np.arange(90, 120)))]
    picked = pick_settings(model, holdouts, 0)
    assert picked["alpha"] < 100
    assert picked == pick_settings(model, holdouts, 0) != pick_settings(model, holdouts, 1)


def test_scored_rows_pick_the_setting_only_under_the_papers_protocol():
    protocol, fold = paper(NEIGHBOURS), PLAN.tested[0]
    y = DATA.y.copy()
    y[fold.test] = DATA.y.mean()
    plain, spoilt = (played(protocol, unseen_round(d, protocol, fold, 0)) for d in (DATA, replace(DATA, y=y)))
    assert plain.settings == spoilt.settings
    assert (plain.predicted == spoilt.predicted).all()

    def leaky(data):
        split = data.take(fold.train), data.take(fold.test)
        return pick_settings(protocol.models["Model"], [split], 0)

    assert leaky(DATA) != leaky(replace(DATA, y=y))


def test_synthetic_rows_train_in_place_of_real_ones_and_owe_nothing_to_the_test_rows():
    pytest.importorskip("sdv")
    protocol = paper({"family": "knn", "settings": {"n_neighbors": 1}}, synthesis={"rows": 50})
    round_ = unseen_round(DATA, protocol, PLAN.tested[0], 0)
    made, other = (
        synthesize(None, (each, protocol.synthesis))[0]
        for each in (round_, replace(round_, test=round_.train))
    )
    assert [len(part) for part in made.synthetic] == [40, 10]
    assert (made.synthetic[0].X == other.synthetic[0].X).all()
    assert np.isin(played(protocol, made).predicted, made.synthetic[0].y).all()
    real = paper({"family": "knn", "settings": {"n_neighbors": 1}, "real_only": True}, synthesis={"rows": 50})
    assert np.isin(played(real, made).predicted, round_.train.y).all()


def test_unseen_mixes_are_pooled_over_the_plans_folds_and_outside_ones_follow_all_rows():
    protocol, outside = paper({"family": "svm", "settings": {"C": 30}}), concretes(10, seed=5)
    found = run_paper(Problem(DATA, PLAN, True, 0), protocol, DATA, outside, InlineWorker())["Model"]
    predicted = np.empty(len(DATA))
    for fold in PLAN.tested:
        machine = scaled(SVR(C=30)).fit(DATA.X[fold.train], DATA.y[fold.train])
        predicted[fold.test] = machine.predict(DATA.X[fold.test])
    assert found.unseen[R2] == pytest.approx(r2_score(DATA.y, predicted), abs=1e-4)
    whole = scaled(SVR(C=30)).fit(DATA.X, DATA.y)
    assert found.unseen["outside", "r2"] == pytest.approx(whole.score(outside.X, outside.y), abs=1e-4)
    assert len({each[R2] for each in found.by_seed}) == 3


def test_measured_over_predicted():
    figures = figures_of("outside", np.array([45.0, 50, 55]), np.full(3, 50.0))
    assert (figures["outside", "ratio_mean"], figures["outside", "ratio_cv"]) == pytest.approx((1, 0.1))


@pytest.mark.parametrize(
    ("published", "place"), [(0.66, "below"), (0.666, "inside"), (0.8, "inside"), (0.91, "above")]
)
def test_a_published_figure_is_placed_in_our_range(published, place):
    protocol = paper({"family": "linear", "published": {"r2": published}})
    findings = {"Model": Findings([{R2: 0.9}, {R2: 6 / 9}, {R2: 0.7}], {R2: 0.5})}
    [row] = tabulate(protocol, findings, [], compares=True)
    assert (row.published, row.published_is, row.unseen_mix) == (published, place, 0.5)
    assert (row.same_protocol_min, row.same_protocol, row.same_protocol_max) == (6 / 9, 0.7, 0.9)
    [row] = tabulate(protocol, findings, [], compares=False)
    assert (row.published, row.published_is) == (None, None)
