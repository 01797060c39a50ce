from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.columns.units import convert
from pozzolan.data.schema import Column, Target
from pozzolan.evaluation.pairing import UNPAIRED, pair_rows
from tests.simulated import concretes


def in_us_units(data):
    """The same tests under other headers, in whole lb/yd3 and psi."""
    *amounts, age = data.schema.inputs
    inputs = [each.replace(name=f"Amount {i}", unit="lb/yd3") for i, each in enumerate(amounts)]
    schema = data.schema.replace(inputs=(*inputs, age), target=Target(name="Result", unit="psi"))
    X = np.column_stack([convert(data.X[:, :-1], "kg/m3", "lb/yd3").round(), data.X[:, -1]])
    return replace(data, schema=schema, X=X, y=convert(data.y, "MPa", "psi").round())


@given(st.integers(0, 10_000))
def test_rows_are_found_whatever_their_order_headers_and_units(seed):
    data = concretes(40, seed=seed)
    kept = np.random.default_rng(seed).permutation(len(data))[:90]
    paired = pair_rows(data, in_us_units(data.take(kept)))
    assert list(paired[kept]) == list(range(90)) and np.sum(paired != UNPAIRED) == 90


def test_other_mixes_and_other_results_are_not_paired():
    data = concretes(40)
    assert (pair_rows(data, concretes(40, seed=1)) == UNPAIRED).all()
    assert (pair_rows(data, replace(data, y=data.y + 2)) == UNPAIRED).all()


def test_a_label_tells_apart_rows_that_are_otherwise_the_same():
    def labelled(*labels):
        data = concretes(1, (28, 28))
        schema = data.schema.replace(inputs=(*data.schema.inputs, Column(name="Plant", categories=labels)))
        return replace(data, schema=schema, X=np.column_stack([data.X, [0, 1]]), y=np.full(2, 40.0))

    assert list(pair_rows(labelled("A", "B"), labelled("B", "A"))) == [1, 0]
