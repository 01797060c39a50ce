"""A linear trend for trees to start from, since they follow a slope only in steps."""

from typing import Self

import numpy as np

from pozzolan.models.training import Training
from pozzolan.record import Array, Record

PENALTY = 0.1  # on standardised features; a round figure that was not tuned


class Trend(Record):
    """A ridge regression on the features, level outside their tested range. It leaves out age."""

    slopes: Array
    low: Array
    high: Array

    @classmethod
    def fit(cls, training: Training) -> Self:
        F = training.F
        slopes = ridge(F, training.z)
        if (age := training.features.column_of(training.data.schema.age)) is not None:
            slopes[age] = 0
        return cls(slopes=slopes, low=F.min(axis=0), high=F.max(axis=0))

    def at(self, F: np.ndarray) -> np.ndarray:
        return np.clip(F, self.low, self.high) @ self.slopes


def ridge(F: np.ndarray, z: np.ndarray) -> np.ndarray:
    return np.linalg.solve(F.T @ F / len(z) + PENALTY * np.eye(F.shape[1]), F.T @ z / len(z))
