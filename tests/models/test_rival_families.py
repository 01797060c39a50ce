"""LightGBM, CatBoost and the neural network. test_families.py checks what every family must do."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from pozzolan.errors import PozzolanError
from pozzolan.models.families import FAMILIES, choose_families, load_member
from pozzolan.models.storage import save_model, served_requirements
from pozzolan.models.training import Training
from pozzolan.papers.picking import fit_plainly
from tests.fitted import CLASSIFIERS, REGRESSORS, fitted
from tests.simulated import concretes, graded

BOOSTERS = ["lightgbm", "catboost"]
RIVALS = [*BOOSTERS, "mlp"]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def fitted_member(data, name, size=20):
    return fitted(data, name, size=size).members[name]


@pytest.mark.parametrize("classes", [("a", "b"), ("a", "b", "c")], ids=len)
@pytest.mark.parametrize("name", RIVALS)
def test_a_stored_classifier_gives_the_same_probabilities(name, classes, tmp_path):
    data = graded(40, classes)
    member = fitted_member(data, name)
    member.save(tmp_path)
    probabilities = load_member(tmp_path).predict(data.X)
    assert probabilities.shape == (len(data), len(classes))
    assert probabilities == pytest.approx(member.predict(data.X))
    assert np.mean(probabilities.argmax(axis=1) == data.y) > 0.8


@pytest.mark.parametrize("name", BOOSTERS)
def test_one_fit_gives_a_smaller_classifier_s_probabilities(name):
    data = graded(40)
    (staged,) = FAMILIES[name].predict_sizes(fitted_member(data, name, 250), data.X, [10])
    assert staged == pytest.approx(fitted_member(data, name, 10).predict(data.X))


@pytest.mark.parametrize("name", RIVALS)
def test_a_fit_repeats_itself_and_leaves_no_file_or_output(name, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    data = concretes(20)
    first, second = (fitted_member(data, name).predict(data.X) for _ in range(2))
    assert np.array_equal(first, second)
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", RIVALS)
def test_a_constant_target_is_predicted(name):
    data = replace(concretes(20), y=np.full(60, 30.0))
    member = FAMILIES[name].fit(Training.prepare(data), FAMILIES[name].starts[0], 0)
    assert member.predict(data.X) == pytest.approx(30, rel=1e-3)


@pytest.mark.parametrize("name", BOOSTERS)
def test_a_served_model_requires_only_its_own_booster(name, tmp_path):
    save_model(fitted(concretes(10), name), tmp_path)
    assert {line.partition("==")[0] for line in served_requirements(tmp_path)} & {*BOOSTERS} == {name}


@pytest.mark.parametrize("name", BOOSTERS)
def test_a_missing_extra_is_named(name, monkeypatch):
    monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setitem(FAMILIES, name, replace(FAMILIES[name], library=type(FAMILIES[name].library)()))
    for names in ([name], ["all"]):
        with pytest.raises(PozzolanError, match=rf"^{name} cannot be imported.*\[boosting\]"):
            choose_families(names, classifies=False)


@pytest.mark.parametrize("settings", [{"no_such_setting": 1}, {"learning_rate": -1}], ids=min)
@pytest.mark.parametrize("name", RIVALS)
def test_a_paper_s_wrong_setting_is_refused(name, settings):
    with pytest.raises(PozzolanError, match="cannot be fitted with"):
        fit_plainly(name, concretes(10), settings, seed=0)


@pytest.mark.parametrize(("classifies", "expected"), [(False, REGRESSORS), (True, CLASSIFIERS)])
def test_all_is_every_family_that_suits_the_target_once(classifies, expected):
    chosen = [family.name for family in choose_families(["linear", "all"], classifies)]
    assert sorted(chosen) == sorted(expected)


def test_a_subsample_keeps_a_rare_class(monkeypatch):
    monkeypatch.setitem(FAMILIES, "mlp", replace(FAMILIES["mlp"], max_rows=10))
    data = graded(100, ("a", "b", "c"))
    rare = replace(data, y=np.r_[0, np.maximum(data.y[1:], 1)])
    assert fitted_member(rare, "mlp").predict(data.X).shape == (len(data), 3)
