import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from pozzolan import MixKFold, PozzolanClassifier, PozzolanError, PozzolanRegressor
from tests.simulated import concretes, graded

QUICK = {"families": ("linear", "knn"), "trials": 1}


def inputs_and_target(data):
    frame = data.to_frame()
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@parametrize_with_checks([PozzolanRegressor(**QUICK), PozzolanClassifier(**QUICK)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "data"),
    [(PozzolanRegressor(trials=1), concretes(45)), (PozzolanClassifier(**QUICK), graded())],
)
def test_they_work_in_cross_val_score(estimator, data):
    assert cross_val_score(estimator, *inputs_and_target(data), cv=MixKFold(3)).mean() > 0.85


def test_a_frame_may_hold_categories_and_gaps():
    X, y = inputs_and_target(concretes(40))
    X = X.assign(Plant=np.repeat(["north", "south"], 60))
    X.iloc[:3, 3] = np.nan
    regressor = PozzolanRegressor(**QUICK).fit(X, y)
    lower, upper = regressor.predict_interval(X).T
    assert np.all((lower < regressor.predict(X)) & (regressor.predict(X) < upper))


def test_the_splitter_keeps_mixes_whole():
    data = concretes(20)
    X, _ = inputs_and_target(data)
    for train, test in MixKFold(4).split(X):
        assert len(test) == 15
        assert not set(data.mixes[train]) & set(data.mixes[test])


def test_the_splitter_will_not_guess_which_column_is_the_age():
    data = concretes(20)
    with pytest.raises(PozzolanError, match="Pass a DataFrame, or groups"):
        MixKFold().split(data.X)
    assert [len(test) for _, test in MixKFold().split(data.X, groups=data.mixes)] == [12] * 5


def test_they_never_import_mlflow():
    code = "import sys; from pozzolan import PozzolanRegressor; sys.exit('mlflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("mixes", [1, 2])
def test_a_portland_concretes_strength_is_learned_from_one_mix_up(mixes):
    tested, new = concretes(mixes), concretes(60, seed=1)
    X, new_X = (each.to_frame().iloc[:, :-1] for each in (tested, new))
    model = PozzolanRegressor().fit(X, tested.y)
    lower, upper = model.predict_interval(new_X).T
    assert model.family_ == "gaussian_process"
    assert model.score(new_X, new.y) > 0.6
    assert np.mean((lower < new.y) & (new.y < upper)) > 0.8
    with pytest.raises(PozzolanError, match="Too few mixes"):
        PozzolanRegressor().fit(X.to_numpy(), tested.y)
