from dataclasses import replace

import numpy as np
import pytest

from pozzolan.errors import PozzolanError
from pozzolan.models.families import DEFAULT_FAMILIES, FAMILIES, choose_families, load_member
from pozzolan.models.family import SIZE
from pozzolan.models.training import Training
from tests.simulated import concretes, graded

REGRESSORS = [name for name, family in FAMILIES.items() if family.regresses]
CLASSIFIERS = [name for name, family in FAMILIES.items() if family.classifies]
MONOTONE = [name for name, family in FAMILIES.items() if family.monotone_in_age]


def fit(name, data, engineered=True, size=None):
    family = FAMILIES[name]
    sized = {SIZE: size or family.sizes[-1]} if family.sizes else {}
    return family.fit(Training.prepare(data, engineered), {**family.starts[-1], **sized}, 0)


@pytest.mark.parametrize("engineered", [True, False])
@pytest.mark.parametrize("name", REGRESSORS)
def test_learns_strength_and_survives_storage(name, engineered, tmp_path):
    member, new = fit(name, concretes(80), engineered), concretes(80, seed=1)
    predicted = member.predict(new.X)
    assert np.mean((predicted - new.y) ** 2) < (0.2 if engineered else 0.7) * new.y.var()
    member.save(tmp_path)
    assert load_member(tmp_path).predict(new.X) == pytest.approx(predicted, rel=1e-9)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_learns_classes(name):
    new = graded(100, seed=1)
    probabilities = fit(name, graded(100)).predict(new.X)
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-6)
    assert np.mean(probabilities.argmax(axis=1) == new.y) > 0.8


@pytest.mark.parametrize("ages", [(28,), (7, 28, 90)])
@pytest.mark.parametrize("name", [name for name in REGRESSORS if FAMILIES[name].sizes])
def test_one_fit_answers_for_a_smaller_ensemble(name, ages):
    data = concretes(40, ages)
    (staged,) = FAMILIES[name].predict_sizes(fit(name, data, size=20), data.X, [10])
    assert staged == pytest.approx(fit(name, data, size=10).predict(data.X), rel=1e-5)


@pytest.mark.parametrize("name", MONOTONE)
def test_strength_never_falls_with_age(name):
    data = concretes(60, (3, 7, 28, 56, 90))
    noisy = replace(data, y=data.y * np.random.default_rng(0).normal(1, 0.06, len(data)))
    X = concretes(50, np.geomspace(0.5, 400, 40), seed=1).X
    curves = fit(name, noisy).predict(X).reshape(50, 40)
    assert np.diff(curves).min() > -1e-9
    assert (curves[:, -1] - curves[:, 0]).min() > 3


@pytest.mark.parametrize("name", MONOTONE)
def test_strength_falls_with_age_where_the_data_show_it(name):
    data = concretes(60)
    falling = replace(data, y=data.y.reshape(60, 3)[:, ::-1].ravel())
    curves = fit(name, falling).predict(concretes(20, seed=1).X).reshape(20, 3)
    assert (curves[:, 0] > curves[:, 2]).all()


@pytest.mark.parametrize("name", DEFAULT_FAMILIES)
def test_defaults_cope_with_one_mix_with_gaps_and_with_a_constant_target(name):
    single = concretes(1)
    assert fit(name, single).predict(single.X) == pytest.approx(single.y, rel=0.25)
    data = concretes(20)
    X = np.where(np.random.default_rng(0).random(data.X.shape) < 0.2, np.nan, data.X)
    assert np.corrcoef(fit(name, replace(data, X=X)).predict(X), data.y)[0, 1] > 0.8
    assert fit(name, replace(data, y=np.full(60, 30.0))).predict(data.X) == pytest.approx(30, rel=0.01)


def test_plain_extra_trees_are_the_library_s_own():
    wrapping = fit("extra_trees", concretes(20), engineered=False).wrapping
    assert (wrapping.trend, wrapping.ages) == (None, None)


def test_a_family_that_cannot_predict_the_target_is_refused():
    with pytest.raises(PozzolanError, match="No family 'gaussian_process' predicts classes"):
        choose_families(["gaussian_process"], classifies=True)
