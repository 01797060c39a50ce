"""Weights for averaging several models' predictions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from pozzolan.models.member import Member, Predict

# No benchmark tests these two values, or the power of 3 below, one by one.
PRIOR_ROWS = 800  # with this many rows, the fitted weights and the prior ones count alike
MIN_WEIGHT = 0.03  # a member with a smaller weight is dropped, to save its time
# The most weight that models which ignore the rule on water may have together. With 0.1, 0.7% of the UCI
# mixes gain strength from more water, and with 0.2, 1.2%.
LIMITED_WEIGHT = 0.1


def blend(predictions: Sequence[np.ndarray], weights: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.average(predictions, axis=0, weights=weights)


def fit_weights(
    predictions: np.ndarray, y: np.ndarray, priors: Sequence[float] | float = 1, limited: Sequence[int] = ()
) -> np.ndarray:
    """Least-squares weights that sum to one, shrunk towards a prior, since a few odd mixes can sway them.

    `predictions` are out of fold, one model along the first axis. For classes they are probabilities. The
    prior weight of a model is its entry in `priors`, divided by the cube of its mean squared error. The
    models at the `limited` positions together get LIMITED_WEIGHT at most.
    """
    truth = np.eye(predictions.shape[2])[y] if predictions.ndim == 3 else y
    errors = (predictions - truth).reshape(len(predictions), -1).T
    errors = errors / (np.linalg.norm(errors) or 1)
    # An extra equation asks that the weights sum to one. Rescaled, the result is the constrained optimum.
    weights, _ = nnls(np.vstack([errors, np.ones(len(predictions))]), np.r_[np.zeros(len(errors)), 1])
    losses = (errors**2).sum(axis=0) + 1e-12
    prior = np.asarray(priors) * (losses.min() / losses) ** 3
    weights = len(y) * weights / weights.sum() + PRIOR_ROWS * prior / prior.sum()
    is_limited = np.isin(np.arange(len(weights)), limited)
    allowed = weights[~is_limited].sum() * LIMITED_WEIGHT / (1 - LIMITED_WEIGHT)
    if weights[is_limited].sum() > allowed:
        weights[is_limited] *= allowed / weights[is_limited].sum()
    weights[weights < min(MIN_WEIGHT * weights.sum(), weights.max())] = 0
    return weights / weights.sum()


def cross_fit(
    predictions: np.ndarray,
    y: np.ndarray,
    folds: np.ndarray,
    priors: Sequence[float] | float = 1,
    limited: Sequence[int] = (),
) -> np.ndarray:
    """The blend's own out-of-fold predictions: each fold is blended with weights from the others."""
    blended = np.empty_like(predictions[0])
    for fold in np.unique(folds):
        held = folds == fold
        weights = fit_weights(predictions[:, ~held], y[~held], priors, limited)
        blended[held] = blend(list(predictions[:, held]), weights)
    return blended


def predictor(
    members: dict[str, Member], weights: dict[str, float], sources: np.ndarray | None = None
) -> Predict:
    """The blend as a function of the inputs. With `sources`, it takes only as many rows as they are."""
    return lambda X: blend([members[name].predict(X, sources) for name in weights], list(weights.values()))
