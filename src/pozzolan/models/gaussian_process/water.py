"""Keeps a Gaussian process from gaining strength from more water alone.

Each tested row that gains gets a twin with more water, and a constraint that the twin be the weaker. The
constrained fit is the one nearest to the free fit, as the posterior measures distance. Its Lagrange
multipliers, called forces here, are never negative, so non-negative least squares finds them.
"""

import numpy as np
from scipy import linalg
from scipy.optimize import nnls

from pozzolan.models.gaussian_process import GaussianProcess
from pozzolan.models.gaussian_process.covariance import Rows, covariance
from pozzolan.models.gaussian_process.posterior import Posterior

# All four are judgements. With them, under 1% of the UCI mixes gain from more water (docs/benchmarks.md).
WETTER = (1.04, 1.08)  # two steps, since a curve that is held at one can still rise just beyond it
LEAST_LOSS = 0.003  # of the root of strength. It is a tenth of what Abrams' law expects.
CLEAR_GAIN = 3  # standard errors. A gain that the table shows so clearly is left alone.
ROWS_PER_ROUND = 100


class WaterRule:
    """The constraints on one process.

    `dry` has the rows once for each step, and `ruled` are those of them that have a twin so far. `water` are
    the positions of water and of w/b.
    """

    def __init__(self, free: GaussianProcess, posteriors: list[Posterior], water: list[int]) -> None:
        self.space, self.posteriors, self.count = free.space, posteriors, len(free.X)
        self.sources = np.tile(free.sources, len(WETTER))
        self.dry = np.tile(self.space.features.fill(free.X), (len(WETTER), 1))
        self.wet = self.dry.copy()
        self.wet[:, water] *= np.repeat(WETTER, self.count)[:, None]
        self.least_loss = LEAST_LOSS * self.space.scale.mean / self.space.scale.sd
        self.free_gains = self._gains(free)
        self.ruled = np.zeros(0, dtype=int)

    def extend(self, process: GaussianProcess, rng: np.random.Generator) -> bool:
        """Takes in rows that break the rule in this process, and says whether there were any."""
        gains = self._gains(process) if len(self.ruled) else self.free_gains
        has_water = (self.wet != self.dry).any(axis=1)
        breaking = np.setdiff1d(np.flatnonzero(has_water & (gains > -self.least_loss / 2)), self.ruled)
        self.ruled = np.r_[self.ruled, rng.permutation(breaking)[:ROWS_PER_ROUND]]
        return len(breaking) > 0

    def enforce(self) -> tuple[list[np.ndarray], np.ndarray, Rows]:
        """The change in each view's weights, the forces on the rows and then on the twins, and the twins."""
        pairs = self.space.rows(
            np.vstack([self.wet[self.ruled], self.dry[self.ruled]]), np.tile(self.sources[self.ruled], 2)
        )
        pulls, covariances = [], []
        for view in self.posteriors:
            seen, knots = view.evidence.warped(view.warp, pairs), view.evidence.knots
            between = _wet_less_dry(covariance(view.hyper, knots, view.rows, seen))
            before = _wet_less_dry(_wet_less_dry(covariance(view.hyper, knots, seen, seen)).T)
            pulls.append(view.solve(between))
            covariances.append(before - between.T @ pulls[-1])
        forces = self._forces(np.mean(covariances, axis=0))
        on_dry = np.bincount(self.ruled % self.count, forces, minlength=self.count)
        twins = pairs.take(np.arange(len(forces)))
        return [pull @ forces for pull in pulls], np.r_[on_dry, -forces], twins

    def _forces(self, C: np.ndarray) -> np.ndarray:
        """Forces lower the ruled rows' gains by `C`, the covariance of those gains, times themselves."""
        gains, forces = self.free_gains[self.ruled], np.zeros(len(C))
        doubtful = gains < CLEAR_GAIN * np.sqrt(C.diagonal().clip(0))
        if doubtful.any():
            slack = (self.least_loss / 3) ** 2 * np.eye(doubtful.sum())  # or alike rows make C singular
            root = np.linalg.cholesky(C[np.ix_(doubtful, doubtful)] + slack)
            excess = gains[doubtful] + self.least_loss
            forces[doubtful] = nnls(root.T, linalg.solve_triangular(root, excess, lower=True))[0]
        return forces

    def _gains(self, process: GaussianProcess) -> np.ndarray:
        curves, shares = process.curves(np.vstack([self.wet, self.dry]), np.tile(self.sources, 2))
        return _wet_less_dry((curves * shares).sum(axis=1))


def _wet_less_dry(values: np.ndarray) -> np.ndarray:
    return np.subtract(*np.split(values, 2, axis=-1))
