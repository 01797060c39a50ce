from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.compiling.outliers import grubbs_outliers
from pozzolan.errors import PozzolanError
from pozzolan.scoring.folds import Plan, plan_folds
from pozzolan.scoring.splittings import BY_SOURCE
from tests.simulated import concretes, graded


@given(st.integers(10, 160), st.integers(0, 1000), st.booleans())
def test_no_mix_is_on_both_sides_of_any_split(mixes, seed, all_folds):
    data = concretes(mixes, seed=seed)
    for partition in plan_folds(data, seed, all_folds).partitions:
        for fit, held in [(partition.train, partition.test), *partition.inner]:
            assert not set(data.mixes[fit]) & set(data.mixes[held])
        assert sorted(np.concatenate([held for _, held in partition.inner])) == partition.train.tolist()


def test_under_100_mixes_every_row_is_tested_once_and_a_last_search_has_them_all():
    data = concretes(99)
    plan = plan_folds(data, 0)
    assert sorted(np.concatenate([each.test for each in plan.tested])) == list(range(len(data)))
    assert len(plan.served.train) == len(data)
    assert len(plan_folds(concretes(100), 0).partitions) == 1


def test_held_out_mixes_stay_held_out_as_the_table_grows_and_whatever_the_seed():
    large = concretes(300)
    small = large.take(np.arange(400))
    before, after = (set(d.mixes[plan_folds(d, seed).served.test]) for d, seed in ((small, 0), (large, 1)))
    assert before == after & set(small.mixes)


def test_folds_balance_the_classes():
    data = graded(150, ("a", "b", "c"))
    (partition,) = plan_folds(data, 0).partitions
    assert np.bincount(data.y[partition.test]).tolist() == [10, 10, 10]
    assert {tuple(np.bincount(data.y[held])) for _, held in partition.inner} == {(8, 8, 8)}


def test_outliers_leave_training_but_never_a_test():
    data = concretes(30)
    data.y[0] = 900
    plan = plan_folds(data, 0).without(data.y, grubbs_outliers)
    assert not any(0 in each.train for each in plan.partitions)
    assert sum(0 in each.test for each in plan.partitions) == 1


def test_a_held_out_source_takes_its_mixes_out_of_other_sources_too():
    data = concretes(60)
    sources = np.arange(len(data)) // 20  # so that some mixes straddle two
    for fit, held in BY_SOURCE.splits(replace(data, sources=sources), 0):
        assert not set(sources[fit]) & set(sources[held])
        assert not set(data.mixes[fit]) & set(data.mixes[held])


def test_a_plan_survives_its_file(tmp_path):
    plan = plan_folds(concretes(20), 0)
    plan.save(tmp_path / "folds.csv")
    loaded = Plan.load(tmp_path / "folds.csv")
    assert [(p.name, p.places.tolist()) for p in loaded.partitions] == [
        (p.name, p.places.tolist()) for p in plan.partitions
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (concretes(9), "27 rows with a target are 9 distinct mixes"),
        (replace(concretes(20), y=np.ones(60)), "is the same in every row"),
        (replace(graded(20), y=(np.arange(20) < 4).astype(int)), "class 'high' in 'Grade': 4"),
    ],
)
def test_too_little_to_learn_from_is_refused(data, message):
    with pytest.raises(PozzolanError, match=message):
        plan_folds(data, 0)
