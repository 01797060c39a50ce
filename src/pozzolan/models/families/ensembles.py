"""scikit-learn's ensembles of trees."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from pozzolan.models.family import Family, Range, Settings
from pozzolan.models.training import Training

ROWS_PER_TREE = 4000  # bounds the time and memory that a large table takes


def _make(kind: str, training: Training, *base: Any, **settings: Any) -> Any:
    """scikit-learn's classifier or regressor of this kind, such as "RandomForest"."""
    from sklearn import ensemble, tree

    name = kind + ("Classifier" if training.classifies else "Regressor")
    return getattr(tree if kind == "DecisionTree" else ensemble, name)(*base, **settings)


def _forest(kind: str, training: Training, settings: Settings, seed: int) -> Any:
    bound = {"bootstrap": True, "max_samples": ROWS_PER_TREE} if len(training.z) > ROWS_PER_TREE else {}
    return _make(kind, training, **{**bound, **settings}, random_state=seed)


def _bagging(training: Training, settings: Settings, seed: int) -> Any:
    rest = dict(settings)
    tree = _make("DecisionTree", training, min_samples_leaf=rest.pop("min_samples_leaf", 1))
    rows = round(rest.pop("max_samples", 1.0) * min(len(training.z), ROWS_PER_TREE))
    return _make("Bagging", training, tree, **rest, max_samples=rows, random_state=seed)


def _adaboost(training: Training, settings: Settings, seed: int) -> Any:
    rest = dict(settings)
    shape = {"max_depth": rest.pop("max_depth", 3), "max_features": rest.pop("max_features", None)}
    return _make("AdaBoost", training, _make("DecisionTree", training, **shape), **rest, random_state=seed)


def _running_means(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    columns = getattr(learner, "estimators_features_", [slice(None)] * len(learner.estimators_))
    F = F.astype(np.float32)
    answers = [
        each.tree_.predict(np.ascontiguousarray(F[:, chosen]))
        for each, chosen in zip(learner.estimators_, columns, strict=True)
    ]
    totals = np.cumsum(answers, axis=0) if classifies else np.cumsum(answers, axis=0)[..., 0]
    return [totals[size - 1] / size for size in sizes]


def _first_trees(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    """Predicts with truncated copies. AdaBoost's own `staged_predict` takes quadratic time."""
    answers = []
    for size in sizes:
        part = copy(learner)
        part.estimators_ = learner.estimators_[:size]
        part.estimator_weights_ = learner.estimator_weights_[:size]
        answers.append(part.predict_proba(F) if classifies else part.predict(F))
    return answers


def _own_stages(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    stages = list(learner.staged_predict_proba(F) if classifies else learner.staged_predict(F))
    return [stages[size - 1] for size in sizes]


_LEAF = Range(1, 8, start=1, log=True)

RANDOM_FOREST = Family(
    "random_forest",
    "Random forest",
    partial(_forest, "RandomForest"),
    {"max_features": Range(0.2, 1, start=0.4), "min_samples_leaf": _LEAF},
    sizes=(5, 10, 20, 40),
    stages=_running_means,
    final_size=150,
)
EXTRA_TREES = Family(
    "extra_trees",
    "Extra trees",
    partial(_forest, "ExtraTrees"),
    {"max_features": Range(0.2, 1, start=0.5), "min_samples_leaf": _LEAF},
    sizes=(5, 10, 20, 40),
    stages=_running_means,
    final_size=100,
    detrends=True,
    curves=True,  # scikit-learn's monotone constraint cost 13% in error (docs/benchmarks.md)
    monotone_in_age=True,
)
BAGGING = Family(
    "bagging",
    "Bagging",
    _bagging,
    {"max_samples": Range(0.4, 1, start=1.0), "min_samples_leaf": _LEAF},
    sizes=(5, 10, 20, 30),
    stages=_running_means,
    final_size=100,
)
ADABOOST = Family(
    "adaboost",
    "AdaBoost",
    _adaboost,
    {
        "max_depth": Range(2, 12, start=9),
        "max_features": Range(0.2, 1, start=0.4),
        "learning_rate": Range(0.05, 2, start=1.0, log=True),
    },
    sizes=(5, 10, 20, 40, 60),
    stages=_first_trees,
    max_rows=10_000,
)
GRADIENT_BOOSTING = Family(
    "gradient_boosting",
    "Gradient boosting",
    lambda training, settings, seed: _make("GradientBoosting", training, **settings, random_state=seed),
    {
        "learning_rate": Range(0.02, 0.3, start=0.07, log=True),
        "max_depth": Range(2, 6, start=4),
        "subsample": Range(0.4, 1, start=0.7),
        "max_features": Range(0.15, 0.7, start=0.3),
        "min_samples_leaf": Range(1, 20, start=4, log=True),
    },
    sizes=(10, 25, 50, 100, 175, 250),
    stages=_own_stages,
)
