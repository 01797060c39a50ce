import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.models.scale import Scale


@given(st.lists(st.integers(-1000, 1000), min_size=1), st.booleans())
def test_back_undoes_forward(values, engineered):
    y = np.array(values, dtype=float)
    scale = Scale.fit(y, engineered)
    assert scale.back(scale.forward(y)) == pytest.approx(y, abs=1e-6)


def test_a_target_that_was_never_negative_is_not_predicted_so():
    assert Scale.fit(np.array([0.0, 4, 16]), engineered=True).back(np.array([-10.0])).tolist() == [0]
