"""A Gaussian process's covariance, and the choice of its hyperparameters by marginal likelihood.

Every term is a kernel between mixes times a kernel between ages, so that kernels and their gradients are
computed for distinct mixes rather than for rows. The terms, in order:

    smooth    Matérn 5/2 with a length scale per feature
    rough     Matérn 1/2 with length scales of its own
    linear
    shared    the share of features that are exactly equal, as they are in the mixes of one study
    own       a random effect for each mix
    common    what all mixes have in common: the mean curve

Each has one variance that lasts through all ages and one that changes with age.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

# Medians of the log-normal priors, for a standardised target and features.
LOG_VARIANCES = np.array([[-0.5, -1.5, -1.5, -3.0, -3.5, -1.0], [-2.0, -3.0, -3.0, -4.5, -5.0, -1.0]])
LOG_NOISE = -3.5
LOG_LENGTH = 1.0
VARIANCE_SPREAD = 1.5
MIN_NOISE = 1e-5


class Hyperparameters(NamedTuple):
    variances: np.ndarray
    noise: float
    age_length: float
    lengths: np.ndarray


def distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    left = np.column_stack([A, (A * A).sum(axis=1), np.ones(len(A))])
    right = np.column_stack([-2 * B, np.ones(len(B)), (B * B).sum(axis=1)])
    squares = left @ right.T
    return np.sqrt(np.abs(squares, out=squares), out=squares)


def smooth(r: np.ndarray) -> np.ndarray:
    """Matérn 5/2."""
    return (1 + r * (5**0.5 + 5 / 3 * r)) * np.exp(-(5**0.5) * r)


def rough(r: np.ndarray) -> np.ndarray:
    """Matérn 1/2."""
    return np.exp(-r)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Row `i` is mix `which[i]`, has `shares[i]` in the `knots` of age, and measured `z[i]`.

    `points` are the mixes' features, `shared` is their kernel of that name, and `labels` are equal for
    points that are one mix in different conditions. Hyperparameters are given as `deviations` from their
    priors' medians, in units of the priors' spreads.
    """

    points: np.ndarray
    shared: np.ndarray
    labels: np.ndarray
    which: np.ndarray
    knots: np.ndarray
    shares: np.ndarray
    z: np.ndarray

    @property
    def size(self) -> int:
        return LOG_VARIANCES.size + 2 + 2 * self.points.shape[1]

    def climb(self, steps: int, rate: float) -> np.ndarray:
        """A few steps of Adam from the prior. The summit itself predicts new mixes worse."""
        deviations, mean, square = np.zeros((3, self.size))
        for step in range(1, steps + 1):
            _, gradient = self.loss(deviations)
            mean, square = 0.7 * mean + 0.3 * gradient, 0.9 * square + 0.1 * gradient**2
            deviations -= rate * mean / (1 - 0.7**step) / (np.sqrt(square / (1 - 0.9**step)) + 1)
        return deviations

    def hyperparameters(self, deviations: np.ndarray) -> Hyperparameters:
        variances, (noise, age), lengths = np.split(deviations, LOG_VARIANCES.size + np.array([0, 2]))
        return Hyperparameters(
            np.exp(LOG_VARIANCES + VARIANCE_SPREAD * variances.reshape(2, -1)),
            np.exp(LOG_NOISE + VARIANCE_SPREAD * noise),
            np.exp(LOG_LENGTH + age),
            np.exp(LOG_LENGTH + lengths.reshape(2, -1)) * np.sqrt(self.points.shape[1]),
        )

    def weights(self, hyper: Hyperparameters) -> np.ndarray:
        """For each term, the (mixes, knots) matrix that turns its kernel with the mixes into a curve."""
        kernels, _ = self._kernels(hyper)
        by_age = smooth(self._age_distances(hyper))
        factor, *_ = self._factor(hyper, kernels, by_age)
        dual = self._by_mix @ (linalg.cho_solve((factor, True), self.z)[:, None] * self.shares)
        return np.array([dual @ (lasting + changing * by_age) for lasting, changing in hyper.variances.T])

    def loss(self, deviations: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log posterior, up to a constant, and its gradient."""
        hyper = self.hyperparameters(deviations)
        kernels, (r_smooth, r_rough) = self._kernels(hyper)
        r_age = self._age_distances(hyper)
        factor, changing, by_age = self._factor(hyper, kernels, smooth(r_age))
        alpha = linalg.cho_solve((factor, True), self.z, check_finite=False)
        value = self.z @ alpha / 2 + np.log(factor.diagonal()).sum() + deviations @ deviations / 2

        # The loss changes by the sum of W times the change in covariance. Only one triangle is filled,
        # and each sum over it is made symmetric once it is small.
        W = linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
        W = linalg.blas.dsyr(-1, alpha, a=W, lower=True, overwrite_a=True).T
        W[np.diag_indices_from(W)] /= 2
        by_age *= W
        changing *= W
        sums = np.array([self._by_mix @ (self._by_mix @ each).T for each in (W, by_age)])
        sums = (sums + sums.transpose(0, 2, 1)) / 2
        variances = hyper.variances * np.tensordot(sums, kernels, axes=((1, 2), (1, 2)))
        age = np.vdot(self.shares.T @ changing @ self.shares, _smooth_slope(r_age) * r_age**2)
        slopes = _smooth_slope(r_smooth), kernels[1] / np.where(r_rough > 1e-6, r_rough, np.inf)
        lengths = []
        for variance, length, slope in zip(hyper.variances.T, hyper.lengths, slopes, strict=False):
            H, scaled = np.tensordot(variance, sums, axes=1) * slope, self.points / length
            lengths.append(2 * (H.sum(axis=1) @ scaled**2 - (scaled * (H @ scaled)).sum(axis=0)))
        spread = VARIANCE_SPREAD * np.append(variances, hyper.noise * W.trace())
        return value, np.concatenate([spread, [age], *lengths]) + deviations

    def _kernels(self, hyper: Hyperparameters) -> tuple[np.ndarray, list[np.ndarray]]:
        r = [distances(self.points / length, self.points / length) for length in hyper.lengths]
        kernels = self._fixed_kernels
        kernels[0], kernels[1] = smooth(r[0]), rough(r[1])
        return kernels, r

    def _age_distances(self, hyper: Hyperparameters) -> np.ndarray:
        return np.abs(self.knots[:, None] - self.knots) / hyper.age_length

    def _factor(self, hyper: Hyperparameters, kernels: np.ndarray, by_age: np.ndarray) -> list[np.ndarray]:
        """The Cholesky factor of the rows' covariance, and the two factors of its changing part."""
        K, changing = np.tensordot(hyper.variances, kernels, axes=1).take(self.which, 2).take(self.which, 1)
        by_age = self.shares @ by_age @ self.shares.T
        K += changing * by_age
        K[np.diag_indices_from(K)] += hyper.noise + MIN_NOISE
        return [linalg.cholesky(K.T, lower=True, overwrite_a=True, check_finite=False), changing, by_age]

    @cached_property
    def _fixed_kernels(self) -> np.ndarray:
        """One matrix for each term. The first two are rewritten as the length scales change."""
        count, width = self.points.shape
        kernels = np.ones((LOG_VARIANCES.shape[1], count, count))
        kernels[2], kernels[3] = self.points @ self.points.T / width, self.shared
        kernels[4] = self.labels[:, None] == self.labels
        return kernels

    @cached_property
    def _by_mix(self) -> sparse.csr_array:
        rows = np.arange(len(self.which))
        return sparse.csr_array((np.ones(len(rows)), (self.which, rows)))


def _smooth_slope(r: np.ndarray) -> np.ndarray:
    """Minus the derivative of `smooth`, over r."""
    return 5 / 3 * (1 + 5**0.5 * r) * np.exp(-(5**0.5) * r)
