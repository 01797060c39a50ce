from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.compiling.outliers import grubbs_outliers
from pozzolan.data.schema import Target
from pozzolan.errors import PozzolanError
from pozzolan.recipe.sections import Validation
from pozzolan.scoring.folds import Plan
from pozzolan.scoring.planning import plan_folds, random_rows_like
from pozzolan.scoring.splittings import BY_SOURCE
from tests.simulated import SCHEMA, concretes, graded

SLUMP = SCHEMA.replace(target=Target(name="Slump (mm)"))
NO_ROLES = SCHEMA.replace(inputs=tuple(column.replace(role=None) for column in SCHEMA.inputs))

VALIDATIONS = st.builds(
    Validation,
    folds=st.integers(2, 5),
    test_size=st.none() | st.floats(0.1, 0.5),
    repeats=st.integers(1, 3),
    all_folds=st.booleans(),
)


@given(st.integers(10, 160), st.integers(0, 1000), VALIDATIONS)
def test_no_mix_is_on_both_sides_of_any_split(mixes, seed, validation):
    data = concretes(mixes, seed=seed)
    for partition in plan_folds(data, seed, validation).partitions:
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


@pytest.mark.parametrize("data", [concretes(40), concretes(200), graded(60, ("a", "b", "c"))])
def test_the_share_of_mixes_and_the_folds_are_as_asked(data):
    (partition,) = plan_folds(data, 0, Validation(folds=10, test_size=0.3)).partitions
    assert data.take(partition.test).mix_count == 0.3 * data.mix_count
    assert len(partition.inner) == 10
    if data.schema.target.classes:
        assert np.bincount(data.y[partition.test]).tolist() == [6, 6, 6]


def test_a_larger_test_has_the_default_one_in_it_and_all_its_folds_cover_the_table():
    data = concretes(200)
    plan = plan_folds(data, 0, Validation(test_size=0.3, all_folds=True))
    assert set(plan_folds(data, 0).served.test) < set(plan.tested[0].test)
    assert len(plan.tested) == 4 and len({row for each in plan.tested for row in each.test}) == len(data)


def test_repeats_hold_out_other_mixes_and_the_first_is_the_plain_split():
    data = concretes(120)
    plan = plan_folds(data, 0, Validation(repeats=3))
    assert [each.repeat for each in plan.tested] == [1, 2, 3] and len(plan.served.train) == len(data)
    assert len({tuple(each.test) for each in plan.tested}) == 3
    assert plan.tested[0].places.tolist() == plan_folds(data, 0).served.places.tolist()


def test_random_rows_are_as_many_as_the_test_has_and_part_mixes():
    data = concretes(120)
    plan = plan_folds(data, 0, Validation(test_size=0.3))
    ((fit, held),) = random_rows_like(plan, data, 0)
    assert len(held) == len(plan.served.test) and not set(fit) & set(held)
    assert set(data.mixes[fit]) & set(data.mixes[held])


@pytest.mark.parametrize(
    ("data", "validation", "message"),
    [
        (concretes(12), Validation(folds=10), "9 mixes are left to train on"),
        (graded(12), Validation(folds=2, test_size=0.7), "of class '.*' are left"),
    ],
)
def test_a_split_that_leaves_too_little_is_refused(data, validation, message):
    with pytest.raises(PozzolanError, match=message):
        plan_folds(data, 0, validation)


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
        (replace(concretes(9), schema=SLUMP), "27 rows with a target are 9 distinct mixes.*Add 1 more"),
        (replace(concretes(9), schema=NO_ROLES), "--role C=cement"),
        (replace(concretes(20), y=np.ones(60)), "is the same in every row"),
        (replace(graded(20), y=(np.arange(20) < 2).astype(int)), "class 'high' in 'Grade': 2"),
    ],
)
def test_too_little_to_learn_from_is_refused(data, message):
    with pytest.raises(PozzolanError, match=message):
        plan_folds(data, 0)
