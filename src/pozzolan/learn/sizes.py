"""What smaller ensembles would answer, from one fit of the largest. Each suits one kind of learner."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np


def running_means(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    columns = getattr(learner, "estimators_features_", [slice(None)] * len(learner.estimators_))
    F = F.astype(np.float32)
    answers = [
        each.tree_.predict(np.ascontiguousarray(F[:, chosen]))
        for each, chosen in zip(learner.estimators_, columns, strict=True)
    ]
    totals = np.cumsum(answers, axis=0) if classifies else np.cumsum(answers, axis=0)[..., 0]
    return [totals[size - 1] / size for size in sizes]


def first_trees(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    """AdaBoost's own staged predictions ask every earlier tree again at every stage."""
    answers = []
    for size in sizes:
        part = copy(learner)
        part.estimators_ = learner.estimators_[:size]
        part.estimator_weights_ = learner.estimator_weights_[:size]
        answers.append(part.predict_proba(F) if classifies else part.predict(F))
    return answers


def staged(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    stages = list(learner.staged_predict_proba(F) if classifies else learner.staged_predict(F))
    return [stages[size - 1] for size in sizes]


def rounds(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    predict = learner.predict_proba if classifies else learner.predict
    return [predict(F, iteration_range=(0, size)) for size in sizes]
