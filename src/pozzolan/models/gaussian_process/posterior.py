"""One Gaussian process's posterior, from which its variances and random draws come."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from pozzolan.models.gaussian_process.covariance import (
    OWN,
    SERIES,
    Hyperparameters,
    Rows,
    covariance,
    variance,
)
from pozzolan.models.gaussian_process.evidence import Evidence
from pozzolan.models.gaussian_process.levels import Warp
from pozzolan.models.gaussian_process.series import series_weights


class Posterior:
    """`series_by_mix` and `series_by_age` are the two factors of the covariance of the series' effects."""

    def __init__(self, evidence: Evidence, warp: Warp, hyper: Hyperparameters) -> None:
        likelihood = evidence.likelihood(warp)
        self.evidence, self.warp, self.hyper = evidence, warp, hyper
        self.rows, self.factor = likelihood.rows, likelihood.factor(hyper)
        lasting, changing = hyper.variances[:, SERIES]
        self.series_by_mix = likelihood.series_kernel(hyper)
        self.series_by_age = lasting + changing * hyper.by_age(evidence.knots)

    def solve(self, values: np.ndarray) -> np.ndarray:
        """The inverse of the tested rows' covariance, times `values`."""
        return linalg.cho_solve((self.factor, True), values, check_finite=False)

    def at(self, rows: Rows) -> "Predictive":
        tested, seen = self.evidence.rows, self.evidence.warped(self.warp, rows)
        weights = series_weights(rows.points, tested.points, rows.sources[:, None] == tested.sources)[
            rows.which
        ]
        between = covariance(self.hyper, self.evidence.knots, self.rows, seen)
        between += (self.series_by_mix @ weights.T)[tested.which] * (
            tested.shares @ self.series_by_age @ rows.shares.T
        )
        explained = linalg.solve_triangular(self.factor, between, lower=True, check_finite=False)
        return Predictive(self, seen, weights, explained)


@dataclass(frozen=True, eq=False)
class Predictive:
    """The predictive distribution of new `rows`, which have `weights` on the series of the tested mixes.

    `explained` is a root of the covariance that the table removes.
    """

    posterior: Posterior
    rows: Rows
    weights: np.ndarray
    explained: np.ndarray

    def variance(self) -> np.ndarray:
        """The variance of one test of each row."""
        view, shares = self.posterior, self.rows.shares
        series = (self.weights @ view.series_by_mix * self.weights).sum(axis=1)
        series *= (shares @ view.series_by_age * shares).sum(axis=1)
        before = variance(view.hyper, view.evidence.knots, self.rows) + series
        scatter = self._own_variance + view.hyper.variances[1, OWN] + view.hyper.noise
        return before - (self.explained**2).sum(axis=0) + scatter

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Joint draws of the rows' true values, less their mean."""
        view, rows = self.posterior, self.rows
        K = covariance(view.hyper, view.evidence.knots, rows, rows) - self.explained.T @ self.explained
        K += (self.weights @ view.series_by_mix @ self.weights.T) * (
            rows.shares @ view.series_by_age @ rows.shares.T
        )
        K += self._own_variance * (rows.which[:, None] == rows.which)
        K[np.diag_indices_from(K)] += 1e-4 * (1 + K.diagonal())  # the series' kernel has single precision
        root = linalg.cholesky(K, lower=True, overwrite_a=True, check_finite=False)
        return rng.standard_normal((count, len(K))) @ root.T

    @cached_property
    def _own_variance(self) -> np.ndarray:
        """A mix that is in no tested series is the first of a new one."""
        hyper = self.posterior.hyper
        new_series = (1 - self.weights.sum(axis=1)) * hyper.variances[0, SERIES] * hyper.sharing.sum()
        return hyper.variances[0, OWN] + new_series
