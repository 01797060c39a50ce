"""Conformal intervals from the errors on unseen mixes."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.optimize import minimize

from pozzolan.record import Array, Record

# Errors are taken to grow as powers of the distance to a tested mix and of the prediction itself.
# The powers are fitted, but are drawn towards these round figures, which were set by judgement.
PRIOR_POWERS = np.array([0.4, 0.3])
PRIOR_WEIGHT_IN_MIXES = 20
POWER_BOUNDS = ((0.1, 1.0), (0.0, 1.0))


@dataclass(frozen=True, eq=False)
class Residuals:
    """Predictions for mixes that the predicting model never saw, and how far each was from its training."""

    measured: np.ndarray
    predicted: np.ndarray
    distances: np.ndarray
    mixes: np.ndarray

    @classmethod
    def pool(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(values[rows] for values in vars(self).values()))


class Intervals(Record):
    """`scores` are the quantiles, from 0 to 1, of the errors over their expected spread.

    No interval reaches above `ceiling`.
    """

    confidence_level: float
    spacing: float
    typical: float | None
    powers: Array
    scores: Array
    mixes: int
    ceiling: float = math.inf

    @classmethod
    def fit(
        cls, residuals: Residuals, spacing: float, confidence_level: float, ceiling: float = math.inf
    ) -> Self:
        errors = np.abs(residuals.measured - residuals.predicted)
        mixes = len(np.unique(residuals.mixes))
        # Only a quantity that cannot be negative has a size for its scatter to grow with.
        typical = (residuals.measured.mean() or 1) if residuals.measured.min() >= 0 else None
        logs = _log_factors(residuals.predicted, residuals.distances, spacing, typical)

        def misfit(powers: np.ndarray) -> float:
            """The likelihood of Laplace errors, with their overall size worked out."""
            log_spread = logs @ powers
            fit = np.log(np.mean(errors / np.exp(log_spread)) + 1e-12) + log_spread.mean()
            return mixes * fit + PRIOR_WEIGHT_IN_MIXES * np.sum((powers - PRIOR_POWERS) ** 2)

        powers = minimize(misfit, PRIOR_POWERS, bounds=POWER_BOUNDS).x
        scores = np.quantile(errors / np.exp(logs @ powers), np.linspace(0, 1, 1001))
        return cls(
            confidence_level=confidence_level,
            spacing=spacing,
            typical=typical,
            powers=powers,
            scores=scores,
            mixes=mixes,
            ceiling=ceiling,
        )

    @property
    def caveat(self) -> str:
        """Says so when there are too few mixes for the confidence level."""
        needed = math.ceil(round(self.confidence_level / (1 - self.confidence_level), 6))
        if self.mixes >= needed:
            return ""
        return (
            f"A {self.confidence_level:.1%} interval needs {needed} mixes and there are {self.mixes}, "
            f"so this one holds only {self.mixes / (self.mixes + 1):.1%} of the time. "
        )

    def around(self, predicted: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # Rows of one mix err together, so the correction for a finite sample counts mixes.
        level = self.confidence_level * (self.mixes + 1) / self.mixes
        score = np.interp(level, np.linspace(0, 1, len(self.scores)), self.scores)
        half = score * np.exp(_log_factors(predicted, distances, self.spacing, self.typical) @ self.powers)
        lower = np.maximum(predicted - half, 0 if self.typical else -np.inf)
        return lower, np.minimum(predicted + half, self.ceiling)


class OwnIntervals(Record):
    """Marks a model whose intervals come from its Gaussian process's variance.

    That is for a table of too few `mixes` to calibrate intervals on.
    """

    confidence_level: float
    mixes: int
    caveat: ClassVar[str] = ""


def _log_factors(
    predicted: np.ndarray, distances: np.ndarray, spacing: float, typical: float | None
) -> np.ndarray:
    size = np.maximum(predicted / typical, 0) if typical else np.zeros(len(predicted))
    return np.log(np.column_stack([0.5 + distances / spacing, 0.1 + size]))
