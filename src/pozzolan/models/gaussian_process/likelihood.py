"""A Gaussian process's covariance, and the choice of its hyperparameters by marginal likelihood.

Every term is a kernel between mixes times a kernel between ages, so that kernels and their gradients are
computed for distinct mixes rather than for rows. The terms, in order:

    smooth    Matérn 5/2 with a length scale per feature
    rough     Matérn 1/2 with length scales of its own
    linear
    shared    an effect of each feature's very value, which the mixes of one study have in common
    own       a random effect for each mix
    mean      the curve that all mixes have in common

Each has one variance that lasts through all ages and one that changes with age.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from pozzolan.models.gaussian_process.kernels import distance_blocks, rough, smooth, smooth_slope

SMOOTH, ROUGH, LINEAR, SHARED, OWN, MEAN = range(6)

# Medians of the log-normal priors, for a standardised target and features.
LOG_VARIANCES = np.array([[-0.5, -1.5, -1.0, -3.0, -4.5, -1.0], [-2.0, -3.0, -2.5, -4.5, -6.0, -1.0]])
LOG_NOISE = -2.7
LOG_LENGTH = 1.0
VARIANCE_SPREAD = 1.5
SHARING_SPREAD = 2.0
MIN_NOISE = 1e-5
LEARNING_RATE = 0.4


class Hyperparameters(NamedTuple):
    variances: np.ndarray
    noise: float
    age_length: float
    lengths: np.ndarray
    sharing: np.ndarray


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Row `i` is mix `which[i]`, has `shares[i]` in the `knots` of age, and measured `z[i]`.

    `points` are the mixes' features, and `levels` their shares in levels of the features in `owners`.
    `labels` are equal for points that are one mix in different conditions. Hyperparameters are given as
    `deviations` from their priors' medians, in units of the priors' spreads.
    """

    points: np.ndarray
    levels: np.ndarray
    owners: np.ndarray
    labels: np.ndarray
    knots: np.ndarray
    which: np.ndarray
    shares: np.ndarray
    z: np.ndarray

    @property
    def size(self) -> int:
        return LOG_VARIANCES.size + 2 + 3 * self.points.shape[1]

    def climb(self, steps: int) -> Hyperparameters:
        """A few steps of Adam from the prior. The summit itself predicts new mixes worse."""
        deviations, mean, square = np.zeros((3, self.size))
        for step in range(1, steps + 1):
            _, gradient = self.loss(deviations)
            mean, square = 0.7 * mean + 0.3 * gradient, 0.9 * square + 0.1 * gradient**2
            deviations -= LEARNING_RATE * mean / (1 - 0.7**step) / (np.sqrt(square / (1 - 0.9**step)) + 1)
        return self.hyperparameters(deviations)

    def hyperparameters(self, deviations: np.ndarray) -> Hyperparameters:
        variances, (noise, age), rest = np.split(deviations, LOG_VARIANCES.size + np.array([0, 2]))
        by_feature, width = rest.reshape(3, -1), self.points.shape[1]
        return Hyperparameters(
            np.exp(LOG_VARIANCES + VARIANCE_SPREAD * variances.reshape(2, -1)),
            np.exp(LOG_NOISE + VARIANCE_SPREAD * noise),
            np.exp(LOG_LENGTH + age),
            np.exp(LOG_LENGTH + by_feature[:2]) * np.sqrt(width),
            np.exp(SHARING_SPREAD * by_feature[2]) / width,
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
        age = np.vdot(self.shares.T @ changing @ self.shares, smooth_slope(r_age) * r_age**2)
        slopes = smooth_slope(r_smooth), kernels[ROUGH] / np.where(r_rough > 1e-6, r_rough, np.inf)
        lengths = []
        for variance, length, slope in zip(hyper.variances.T, hyper.lengths, slopes, strict=False):
            H, scaled = np.tensordot(variance, sums, axes=1) * slope, self.points / length
            lengths.append(2 * (H.sum(axis=1) @ scaled**2 - (scaled * (H @ scaled)).sum(axis=0)))
        H = np.tensordot(hyper.variances[:, SHARED], sums, axes=1)
        by_level = (self.levels * (H.astype(self.levels.dtype) @ self.levels)).sum(axis=0)
        sharing = SHARING_SPREAD * hyper.sharing * np.bincount(self.owners, by_level)
        spread = VARIANCE_SPREAD * np.append(variances, hyper.noise * W.trace())
        return value, np.concatenate([spread, [age], *lengths, sharing]) + deviations

    def _kernels(self, hyper: Hyperparameters) -> tuple[np.ndarray, list[np.ndarray]]:
        scaled = self.points / hyper.lengths[:, None]
        r = [next(distance_blocks(points, points, len(points))) for points in scaled]
        kernels = self._fixed_kernels
        kernels[SMOOTH], kernels[ROUGH] = smooth(r[0]), rough(r[1])
        weighted = self.levels * np.sqrt(hyper.sharing[self.owners], dtype=self.levels.dtype)
        kernels[SHARED] = weighted @ weighted.T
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
        """One matrix for each term. Those with hyperparameters of their own are rewritten at each step."""
        count, width = self.points.shape
        kernels = np.ones((LOG_VARIANCES.shape[1], count, count))
        kernels[LINEAR] = self.points @ self.points.T / width
        kernels[OWN] = self.labels[:, None] == self.labels
        return kernels

    @cached_property
    def _by_mix(self) -> sparse.csr_array:
        rows = np.arange(len(self.which))
        return sparse.csr_array((np.ones(len(rows)), (self.which, rows)))
