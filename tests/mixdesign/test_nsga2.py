import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pozzolan.mixdesign.nsga2 import crowding, ranks
from pozzolan.mixdesign.proposals import spread


@given(arrays(int, st.tuples(st.integers(1, 20), st.integers(2, 3)), elements=st.integers(0, 5)))
def test_a_rank_is_one_more_than_the_worst_rank_that_dominates(points):
    rank = ranks(points)
    for point, own in zip(points, rank, strict=True):
        dominating = (points <= point).all(axis=1) & (points < point).any(axis=1)
        assert own == rank[dominating].max(initial=-1) + 1


def test_crowding_is_the_gap_between_neighbours():
    front = np.array([[0, 10], [1, 5], [2, 4], [10, 0]])
    np.testing.assert_allclose(crowding(front), [np.inf, 0.8, 1.4, np.inf])


def test_picks_are_spread_evenly_from_end_to_end():
    line = np.column_stack([np.arange(101.0), -np.arange(101.0)])
    assert spread(line, 5).tolist() == [0, 25, 50, 75, 100]
    assert spread(line[:3], 5).tolist() == [0, 1, 2]
