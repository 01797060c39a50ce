"""Permutation importance: how much worse a model does without each input."""

from collections.abc import Callable

import numpy as np

from pozzolan.assess.metrics import loss
from pozzolan.data.dataset import Dataset

REPEATS = 5
ROWS = 500


def permutation_importance(predict: Callable[[np.ndarray], np.ndarray], data: Dataset) -> np.ndarray:
    """The rise in loss on these rows when each input in turn is shuffled among them."""
    rng = np.random.default_rng(0)
    data = data.take(rng.permutation(len(data))[:ROWS])
    X, y = np.tile(data.X, (REPEATS, 1)), np.tile(data.y, REPEATS)
    donors = np.concatenate([rng.permutation(len(data)) for _ in range(REPEATS)])
    losses = []
    for i in range(X.shape[1]):
        shuffled = X.copy()
        shuffled[:, i] = data.X[donors, i]
        losses.append(loss(y, predict(shuffled)))
    return np.array(losses) - loss(data.y, predict(data.X))
