from dataclasses import replace

import numpy as np
import pytest

from pozzolan.models.families import FAMILIES
from pozzolan.models.training import Training
from tests.simulated import concretes


def fit(data, **settings):
    return FAMILIES["gaussian_process"].fit(Training.prepare(data), settings, 0)


def rmse(member, data):
    return np.sqrt(np.mean((member.predict(data.X) - data.y) ** 2))


def test_comes_close_to_the_scatter_between_mixes():
    new = concretes(300, seed=1)
    scatter = np.sqrt(np.mean(new.y**2) * (0.04**2 + 0.02**2))
    assert rmse(fit(concretes(120)), new) < 1.15 * scatter


def test_a_new_mix_takes_the_offset_of_the_study_whose_value_it_shares():
    data = concretes(300, (28,))
    rng = np.random.default_rng(0)
    study = rng.integers(25, size=len(data))
    X = data.X.copy()
    X[:, 3] = 700 + 4 * study
    data = replace(data, X=X, y=data.y + rng.normal(0, 4, 25)[study])
    assert rmse(fit(data.take(np.arange(220))), data.take(np.arange(220, 300))) < 2.6


def test_a_large_table_is_learned_from_a_subset_of_whole_mixes():
    member = fit(concretes(17_000), views=1, rows=300)
    assert len(member.learner.mixes) == 100
    assert rmse(member, concretes(300, seed=1)) < 2.5


def test_a_few_mixes_with_very_many_rows_are_all_kept():
    data = concretes(15, (28,) * 400)
    assert len(fit(data, views=1, rows=400).learner.mixes) == 15


def test_many_distinct_ages_share_a_few_knots():
    data = concretes(10, range(3, 63))
    member = fit(data, views=1)
    assert len(member.learner.ages.knots) == 14
    assert rmse(member, data) < 1


def test_a_row_gets_the_same_answer_alone_and_in_a_crowd():
    member, X = fit(concretes(60)), concretes(400, seed=1).X
    assert member.predict(X[-1:]) == pytest.approx(member.predict(X)[-1:], rel=1e-9)


def test_a_hair_of_difference_from_a_tested_value_changes_nothing():
    data = concretes(60)
    member = fit(data)
    assert member.predict(data.X * (1 + 1e-7)) == pytest.approx(member.predict(data.X), abs=0.01)
