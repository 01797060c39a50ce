from dataclasses import replace

import numpy as np

from pozzolan.data.schema import Column, Role
from pozzolan.data.splittings import BY_BASE, BY_ROW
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
