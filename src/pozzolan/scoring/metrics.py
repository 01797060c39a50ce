"""Scores of predictions against measurements.

A metric takes rows of weights and gives one score for each, so a whole bootstrap is a single call.
Predictions of classes are rows of probabilities.
"""

from collections.abc import Callable

import numpy as np

Metric = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
Scores = dict[str, float]


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values / weights.sum(axis=1)


def _covariance(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> np.ndarray:
    a, b = a - a.mean(), b - b.mean()
    return _mean(a * b, weights) - _mean(a, weights) * _mean(b, weights)


def rmse(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.sqrt(_mean((predicted - y) ** 2, weights))


def mae(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _mean(np.abs(predicted - y), weights)


def r2(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return 1 - _mean((predicted - y) ** 2, weights) / _covariance(y, y, weights)


def pearson_r2(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What many papers call R². It forgives a model that is off by a constant or a factor."""
    variances = _covariance(y, y, weights) * _covariance(predicted, predicted, weights)
    return np.where(variances > 1e-24, _covariance(y, predicted, weights) ** 2 / variances, 0)


def mape(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """In percent, over the rows whose measurement is not zero."""
    nonzero = y != 0
    return 100 * _mean(np.abs(predicted[nonzero] / y[nonzero] - 1), weights[:, nonzero])


def wape(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return 100 * mae(y, predicted, weights) / _mean(np.abs(y), weights)


def a20(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of rows with measured/predicted from 0.8 to 1.2."""
    return _mean(np.abs(y - predicted) <= 0.2 * np.abs(predicted), weights)


def obj(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One set's term of OBJ, which is the row-weighted mean of the training and the test terms."""
    errors = rmse(y, predicted, weights) + mae(y, predicted, weights)
    return errors / (pearson_r2(y, predicted, weights) + 1)


def bias(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Above zero when the model promises more than was measured."""
    return _mean(predicted - y, weights)


def accuracy(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _mean(predicted.argmax(axis=1) == y, weights)


def _counts(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each class: the rows rightly given it, those that are in it, and those given it."""
    one_hot = np.eye(predicted.shape[1])
    actual, called = one_hot[y], one_hot[predicted.argmax(axis=1)]
    return weights @ (actual * called), weights @ actual, weights @ called


def _mean_where(scores: np.ndarray, counted: np.ndarray) -> np.ndarray:
    return np.where(counted, scores, 0).sum(axis=1) / counted.sum(axis=1)


def _over_classes(scores: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """The second class's score if there are two, and otherwise the mean over the classes that have rows.

    A class with no rows has no score. One that has rows but is never predicted scores 0.
    """
    scores, present = np.nan_to_num(scores), actual > 0
    if scores.shape[1] == 2:
        return np.where(present[:, 1], scores[:, 1], np.nan)
    return _mean_where(scores, present)


def precision(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    right, actual, called = _counts(y, predicted, weights)
    return _over_classes(right / called, actual)


def recall(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    right, actual, _ = _counts(y, predicted, weights)
    return _over_classes(right / actual, actual)


def f1(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    right, actual, called = _counts(y, predicted, weights)
    return _over_classes(2 * right / (actual + called), actual)


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    right, actual, _ = _counts(y, predicted, weights)
    return _mean_where(right / actual, actual > 0)


def roc_auc(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each class against the rest, averaged over the classes that have rows."""
    areas = []
    for position, chance in enumerate(predicted.T):
        inside, outside = np.flatnonzero(y == position), np.flatnonzero(y != position)
        outside = outside[np.argsort(chance[outside])]
        passed = np.pad(weights[:, outside].cumsum(axis=1), ((0, 0), (1, 0)))
        below = np.searchsorted(chance[outside], chance[inside], "left")
        up_to = np.searchsorted(chance[outside], chance[inside], "right")
        wins = (weights[:, inside] * (passed[:, below] + passed[:, up_to]) / 2).sum(axis=1)
        areas.append(wins / (weights[:, inside].sum(axis=1) * passed[:, -1]))
    by_class = np.column_stack(areas)
    return _mean_where(by_class, np.isfinite(by_class))


def log_loss(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _mean(row_losses(y, predicted), weights)


def row_losses(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Each row's squared error, or for classes its log loss.

    A probability counts as at least 1e-6, so that one confident miss is not infinitely bad.
    """
    if predicted.ndim == 1:
        return (predicted - y) ** 2
    return -np.log(np.maximum(predicted[np.arange(len(y)), y], 1e-6))


# The first of each is the loss, which chooses and gates models.
FOR_NUMBERS: dict[Metric, str] = {
    rmse: "RMSE",
    mae: "MAE",
    r2: "R²",
    pearson_r2: "Pearson r²",
    mape: "MAPE (%)",
    wape: "WAPE (%)",
    a20: "a20",
    obj: "OBJ",
    bias: "bias",
}
FOR_CLASSES: dict[Metric, str] = {
    log_loss: "log loss",
    accuracy: "accuracy",
    balanced_accuracy: "balanced accuracy",
    precision: "precision",
    recall: "recall",
    f1: "F1",
    roc_auc: "ROC AUC",
}
LABELS = {metric.__name__: label for metric, label in (FOR_NUMBERS | FOR_CLASSES).items()}
IN_THE_TARGETS_UNIT = ("rmse", "mae", "obj", "bias")


def metrics_for(predicted: np.ndarray) -> list[Metric]:
    return list(FOR_CLASSES if predicted.ndim == 2 else FOR_NUMBERS)


def loss_label(predicted: np.ndarray) -> str:
    return LABELS[metrics_for(predicted)[0].__name__]


def loss_among(scores: Scores) -> float:
    return next(iter(scores.values()), float("inf"))


def loss(y: np.ndarray, predicted: np.ndarray) -> float:
    return float(metrics_for(predicted)[0](y, predicted, np.ones((1, len(y))))[0])


def score(y: np.ndarray, predicted: np.ndarray) -> Scores:
    """Every metric that is defined for these rows, the loss first."""
    with np.errstate(all="ignore"):
        scores = {
            each.__name__: each(y, predicted, np.ones((1, len(y))))[0] for each in metrics_for(predicted)
        }
    return {name: float(value) for name, value in scores.items() if np.isfinite(value)}


def ratio_scores(y: np.ndarray, predicted: np.ndarray) -> Scores:
    """The mean of measured/predicted, and its coefficient of variation."""
    ratios = y / predicted
    return {"ratio_mean": float(ratios.mean()), "ratio_cv": float(ratios.std(ddof=1) / ratios.mean())}


def baseline_scores(y: np.ndarray, guessed: np.ndarray) -> Scores:
    """As `score`, for the guesses of `baseline`, pooled over folds.

    A fold with high results leaves low ones to train on, so pooled guesses run against the results. Within
    a fold they rank nothing, so the metrics of ranking are those of one constant.
    """
    scores, constant = score(y, guessed), score(y, np.broadcast_to(guessed[0], guessed.shape))
    scores |= {name: constant[name] for name in ("roc_auc", "pearson_r2") if name in constant}
    return scores | ({"obj": scores["rmse"] + scores["mae"]} if "obj" in scores else {})


def baseline(y: np.ndarray, classes: int, rows: int) -> np.ndarray:
    """What is predicted without looking at the mix: the mean, or the share of each class."""
    if classes:
        return np.tile(np.bincount(y, minlength=classes) / len(y), (rows, 1))
    return np.full(rows, y.mean())
