"""SHAP interaction values of a whole model: what two inputs do together that neither does alone."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pozzolan.models.member import Predict


def interactions(
    predict: Predict, X: np.ndarray, background: np.ndarray, positions: Sequence[int]
) -> dict[tuple[int, int], np.ndarray]:
    """For each pair of these inputs, a value for each row. It is the pair's whole effect, not SHAP's half.

    Each background row takes a random share of the explained row's inputs. With those shares spread evenly
    from none to all, the mean second difference over a pair is the Shapley interaction index.
    """
    shares = (np.arange(len(background)) + 0.5) / len(background)
    taken = np.random.default_rng(0).random(background.shape) < shares[:, None]

    def flipping(*flipped: int) -> np.ndarray:
        mask = taken ^ np.isin(np.arange(X.shape[1]), flipped)
        return predict(np.where(mask, X[:, None], background).reshape(-1, X.shape[1])).reshape(len(X), -1)

    neither, one = flipping(), {i: flipping(i) for i in positions}
    signs = np.where(taken, -1, 1)
    return {
        (i, j): ((flipping(i, j) - one[i] - one[j] + neither) * signs[:, i] * signs[:, j]).mean(axis=1)
        for i, j in combinations(positions, 2)
    }
