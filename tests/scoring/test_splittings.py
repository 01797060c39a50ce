from dataclasses import replace

import numpy as np

from pozzolan.data.schema import Column, Role
from pozzolan.scoring.folds import BY_MIX
from pozzolan.scoring.planning import plan_folds
from pozzolan.scoring.splittings import BY_BASE, BY_BATCH, BY_ROW, choose_splitting, further_splittings
from tests.simulated import SCHEMA, concretes


def fibre_series():
    """Each simulated concrete at three doses of fibre, which are three mixes."""
    data = concretes(30, ages=(0, 20, 40))
    inputs = (*SCHEMA.inputs[:-1], Column(name="Fibre", role=Role.FIBRE, unit="kg/m3"))
    return replace(data, schema=SCHEMA.replace(inputs=inputs), mixes=np.arange(90))


def test_random_rows_split_mixes_and_test_every_row_once():
    data = concretes(30)
    splits = BY_ROW.splits(data, 0)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(90))
    assert all(len(fit) == 72 and set(data.mixes[fit]) & set(data.mixes[held]) for fit, held in splits)


def test_a_series_of_doses_stays_on_one_side():
    splits = BY_BASE.splits(fibre_series(), 0)
    assert [len(held) for _, held in splits] == [18] * 5
    assert not any(set(fit // 3) & set(held // 3) for fit, held in splits)


def test_a_base_too_common_to_hold_out_cancels_the_level():
    data = fibre_series()
    data.X[3:, :-1] = data.X[3, :-1]
    assert BY_BASE.splits(data, 0) == []


def test_there_is_no_such_level_without_shared_bases_or_without_roles():
    assert BY_BASE.splits(concretes(30), 0) == []
    data = fibre_series()
    unknown = tuple(Column(name=name) for name in data.schema.names)
    assert BY_BASE.splits(replace(data, schema=SCHEMA.replace(inputs=unknown)), 0) == []


def plant(designs, batches):
    """Each batch is weighed anew, and tested at two ages."""
    data = concretes(designs, ages=(7, 28) * batches)
    data.X[:, :-1] *= np.random.default_rng(0).uniform(0.99, 1.01, (len(data) // 2, 5)).repeat(2, axis=0)
    return data


def test_a_plant_gets_a_figure_for_new_batches_beside_that_for_new_designs():
    data = plant(12, 6)
    assert choose_splitting(data, "unseen_mix") == BY_MIX
    assert further_splittings(data, BY_MIX) == [BY_BATCH]
    assert further_splittings(concretes(30), BY_MIX) == []
    for fit, held in BY_BATCH.splits(data, 0):
        assert not set(fit // 2) & set(held // 2)
        assert set(data.mixes[held]) <= set(data.mixes[fit])


def test_a_design_that_was_batched_once_is_not_predicted_as_a_known_one():
    data = plant(12, 6).take(np.arange(10, 144))
    assert min(np.concatenate([held for _, held in BY_BATCH.splits(data, 0)])) == 2


def test_a_plant_with_few_designs_is_tested_on_batches():
    data = plant(4, 10)
    assert choose_splitting(data, "unseen_mix") == BY_BATCH
    assert further_splittings(data, BY_BATCH) == [BY_MIX]
    assert len(plan_folds(data, 0, splitting=BY_BATCH).tested) == 5


def test_beside_random_rows_the_mixes_that_labels_joined_are_held_out_whole():
    data = replace(concretes(60), mixes=np.arange(180) // 9)
    plan = plan_folds(data, 0, splitting=BY_ROW)
    assert set(data.mixes[plan.served.train]) & set(data.mixes[plan.served.test])
    assert BY_MIX in further_splittings(data, plan.splitting)
    assert not any(set(fit // 9) & set(held // 9) for fit, held in BY_MIX.splits(data, 0))
