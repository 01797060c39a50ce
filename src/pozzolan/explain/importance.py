"""Permutation importance: how much worse a model does without each input."""

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Schema
from pozzolan.models.member import Predict
from pozzolan.scoring.metrics import loss

REPEATS = 5
ROWS = 500


def permutation_importance(predict: Predict, data: Dataset) -> np.ndarray:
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


def ranked(schema: Schema, sizes: np.ndarray) -> dict[str, float]:
    """Each input's importance, largest first."""
    return {schema.names[i]: float(sizes[i]) for i in np.argsort(-sizes, kind="stable")}
