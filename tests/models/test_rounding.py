from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pozzolan.models.rounding import decimals_for, rounded_terms
from tests.simulated import concretes


@pytest.mark.parametrize(("factor", "decimals"), [(1, 2), (145, 0), (1e-12, 14)])
def test_decimals_follow_the_targets_size(factor, decimals):
    data = concretes(20)
    assert decimals_for(replace(data, y=factor * np.linspace(10, 80, len(data)))) == decimals


def test_small_values_beside_large_ones_keep_their_figures():
    data = concretes(20)
    assert decimals_for(replace(data, y=np.geomspace(0.001, 10_000, len(data)))) == 5


@settings(derandomize=True, max_examples=40, deadline=None)
@given(arrays(float, (3, 12), elements=st.floats(-100, 100)))
def test_rounded_terms_keep_their_sum(terms):
    rounded = rounded_terms(terms, 2)
    assert np.abs(rounded.sum(axis=1) - terms.sum(axis=1)).max() < 0.00501
    assert np.abs(rounded - terms).max() < 0.01001 and not rounded[terms == 0].any()
