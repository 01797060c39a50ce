"""Weights for averaging several models' predictions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

SHRINKAGE = 0.25


def blend(predictions: Sequence[np.ndarray], weights: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.average(predictions, axis=0, weights=weights)


def fit_weights(predictions: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least-squares weights that sum to one, shrunk towards equal among the models that earn any.

    `predictions` are out of fold, one model along the first axis. For classes they are probabilities.
    """
    truth = np.eye(predictions.shape[2])[y] if predictions.ndim == 3 else y
    errors = (predictions - truth).reshape(len(predictions), -1).T
    errors = errors / (np.linalg.norm(errors) or 1)
    # Shrinking the errors while a last row pulls the sum to one gives the constrained solution, rescaled.
    weights, _ = nnls(np.vstack([errors, np.ones(len(predictions))]), np.r_[np.zeros(len(errors)), 1])
    used = weights > 0
    return (1 - SHRINKAGE) * weights / weights.sum() + SHRINKAGE * used / used.sum()


def cross_fit(predictions: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """The blend's own out-of-fold predictions: each fold is blended with weights from the others."""
    blended = np.empty_like(predictions[0])
    for fold in np.unique(folds):
        held = folds == fold
        blended[held] = blend(list(predictions[:, held]), fit_weights(predictions[:, ~held], y[~held]))
    return blended
