import numpy as np
import pytest
import shap
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from pozzolan.explain.interactions import interactions


@given(st.integers(0, 100), st.floats(-5, 5))
def test_only_a_product_interacts(seed, factor):
    X, background = np.random.default_rng(seed).normal(size=(2, 12, 3))
    pairs = interactions(lambda X: factor * X[:, 0] * X[:, 1] + np.exp(X[:, 2]), X, background, [0, 1, 2])
    gaps = X[:, None] - background
    assert pairs[0, 1] == pytest.approx(factor * (gaps[..., 0] * gaps[..., 1]).mean(axis=1), abs=1e-9)
    assert np.allclose([pairs[0, 2], pairs[1, 2]], 0)


def test_it_is_twice_what_shap_gives_each_half_of_a_pair():
    corners = np.indices((2, 2, 2, 2)).reshape(4, -1).T.astype(float)
    tree = DecisionTreeRegressor().fit(
        corners, 8 * corners[:, :3].prod(axis=1) + corners[:, 3] * corners[:, 0]
    )
    exact = shap.TreeExplainer(tree).shap_interaction_values(corners)
    for (i, j), values in interactions(tree.predict, corners, np.tile(corners, (200, 1)), range(4)).items():
        assert values == pytest.approx(2 * exact[:, i, j], abs=0.15)
