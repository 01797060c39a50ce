"""A Gaussian process's covariance, and the choice of its hyperparameters by marginal likelihood.

Every term is a kernel between mixes times a kernel between ages, so that kernels and their gradients are
computed for distinct mixes rather than for rows. The terms, in order:

    smooth    Matérn 5/2 with a length scale per feature
    rough     a rounded Matérn 1/2, with length scales of its own
    linear
    mean      the curve that all mixes have in common
    source    an effect of each source
    series    an effect of each feature's very value, which the mixes of one series have in common
    own       a random effect for each mix

Each has one variance that lasts through all ages and one that changes with age. To these are added the
coefficients of general knowledge. Two sources have only a share of the first four terms, and of those
coefficients, in common.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from pozzolan.models.gaussian_process.kernels import (
    distances,
    level_off,
    rough,
    rough_slope,
    smooth,
    smooth_slope,
)
from pozzolan.record import Array, Record

SMOOTH, ROUGH, LINEAR, MEAN, SOURCE, SERIES, OWN = range(7)

# Medians of the log-normal priors, for a standardised target and features. They were chosen on the panel.
LOG_VARIANCES = np.array(
    [[-0.5, -1.5, -1.0, -1.0, -1.5, -3.0, -3.5], [-2.0, -3.0, -2.5, -1.0, -3.5, -4.5, -5.0]]
)
LOG_NOISE = -2.7
LOG_LENGTH = 1.0
LOG_DOUBT = -3.8  # a laboratory's concretes follow the usual curves to within about 15%
VARIANCE_SPREAD = 1.5
SHARING_SPREAD = 2.0
MIN_NOISE = 1e-5
LEARNING_RATE = 0.4


class Hyperparameters(Record):
    """`knowledge` scales the covariance of the coefficients, and `doubt` is the variance of a factor on the
    whole of their mean. `common` is the share that two sources have in common."""

    variances: Array
    noise: float
    age_length: float
    knowledge: float
    doubt: float
    common: float
    lengths: Array
    sharing: Array

    def by_age(self, knots: np.ndarray) -> np.ndarray:
        return smooth(np.abs(knots[:, None] - knots) / self.age_length)

    def basis_variances(self, width: int) -> np.ndarray:
        return np.r_[self.doubt, np.full(width - 1, self.knowledge)]

    def kinship(self, same_source: np.ndarray) -> np.ndarray:
        return self.common + (1 - self.common) * same_source


class Rows(NamedTuple):
    """Row `i` is mix `which[i]`, and has `shares[i]` in the knots of age.

    `points` are the mixes' features, and `sources` their sources' numbers. The first column of `basis` is
    what general knowledge expects of each row, and the others are how a laboratory may depart from that.
    """

    points: np.ndarray
    sources: np.ndarray
    which: np.ndarray
    shares: np.ndarray
    basis: np.ndarray

    def take(self, rows: np.ndarray) -> "Rows":
        kept, which = np.unique(self.which[rows], return_inverse=True)
        return Rows(self.points[kept], self.sources[kept], which, self.shares[rows], self.basis[rows])


def covariance(hyper: Hyperparameters, knots: np.ndarray, A: Rows, B: Rows) -> np.ndarray:
    """Between two sets of rows, without the effects of series and of single mixes, and without noise."""
    same = A.sources[:, None] == B.sources
    kinship = hyper.kinship(same)
    r = [distances(A.points / length, B.points / length) for length in hyper.lengths]
    linear = level_off(A.points) @ level_off(B.points).T / A.points.shape[1]
    kernels = np.array([kinship * smooth(r[0]), kinship * rough(r[1]), kinship * linear, kinship, same])
    by_mix = np.tensordot(hyper.variances[:, :SERIES], kernels, axes=1)
    lasting, changing = by_mix.take(A.which, 1).take(B.which, 2)
    known = (A.basis * hyper.basis_variances(A.basis.shape[1])) @ B.basis.T
    by_age = A.shares @ hyper.by_age(knots) @ B.shares.T
    return lasting + changing * by_age + known * kinship[np.ix_(A.which, B.which)]


def variance(hyper: Hyperparameters, knots: np.ndarray, rows: Rows) -> np.ndarray:
    """The diagonal of `covariance`."""
    kernels = np.ones((SERIES, len(rows.which)))
    kernels[LINEAR] = (level_off(rows.points) ** 2).mean(axis=1)[rows.which]
    lasting, changing = hyper.variances[:, :SERIES] @ kernels
    by_age = ((rows.shares @ hyper.by_age(knots)) * rows.shares).sum(axis=1)
    return lasting + changing * by_age + rows.basis**2 @ hyper.basis_variances(rows.basis.shape[1])


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The `rows` measured `z`, at ages between the `knots`.

    `levels` are the mixes' shares in levels of the features in `owners`. `labels` are equal for points that
    are one mix in different conditions. Hyperparameters are given as `deviations` from their priors'
    medians, in units of the priors' spreads.
    """

    rows: Rows
    levels: np.ndarray
    owners: np.ndarray
    labels: np.ndarray
    knots: np.ndarray
    z: np.ndarray

    @property
    def size(self) -> int:
        return LOG_VARIANCES.size + 5 + 3 * self.rows.points.shape[1]

    def draw_pair(self, spread: float, rng: np.random.Generator) -> np.ndarray:
        """Two opposite draws of the deviations. Each variance keeps its mean, or intervals would widen."""
        logs = np.zeros(self.size)
        logs[: LOG_VARIANCES.size + 2], logs[LOG_VARIANCES.size + 2] = VARIANCE_SPREAD, 1
        logs[-self.rows.points.shape[1] :] = SHARING_SPREAD
        draw = spread * rng.standard_normal(self.size)
        return np.array([draw, -draw]) - logs * spread**2 / 2

    def climb(self, steps: int, start: np.ndarray) -> Hyperparameters:
        """A few steps of Adam, under a prior centred on `start`. Stop early: the maximum overfits."""
        moved, mean, square = np.zeros((3, self.size))
        for step in range(1, steps + 1):
            gradient = self.loss(start + moved)[1] + moved
            mean, square = 0.7 * mean + 0.3 * gradient, 0.9 * square + 0.1 * gradient**2
            moved -= LEARNING_RATE * mean / (1 - 0.7**step) / (np.sqrt(square / (1 - 0.9**step)) + 1)
        return self.hyperparameters(start + moved)

    def hyperparameters(self, deviations: np.ndarray) -> Hyperparameters:
        variances, singles, rest = np.split(deviations, LOG_VARIANCES.size + np.array([0, 5]))
        noise, doubt, knowledge, age, common = singles
        by_feature, width = rest.reshape(3, -1), self.rows.points.shape[1]
        return Hyperparameters(
            variances=np.exp(LOG_VARIANCES + VARIANCE_SPREAD * variances.reshape(2, -1)),
            noise=np.exp(LOG_NOISE + VARIANCE_SPREAD * noise),
            doubt=np.exp(LOG_DOUBT + VARIANCE_SPREAD * doubt),
            knowledge=np.exp(knowledge),
            age_length=np.exp(LOG_LENGTH + age),
            common=expit(common),
            lengths=np.exp(LOG_LENGTH + by_feature[:2]) * np.sqrt(width),
            sharing=np.exp(SHARING_SPREAD * by_feature[2]) / width,
        )

    def factor(self, hyper: Hyperparameters) -> np.ndarray:
        """The lower Cholesky factor of the rows' covariance."""
        return self._factor(hyper, self._kernels(hyper)[0])[0]

    def loss(self, deviations: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log likelihood, up to a constant, and its gradient."""
        hyper, rows = self.hyperparameters(deviations), self.rows
        kernels, (r_smooth, r_rough) = self._kernels(hyper)
        factor, changing, by_age = self._factor(hyper, kernels)
        alpha = linalg.cho_solve((factor, True), self.z, check_finite=False)
        value = self.z @ alpha / 2 + np.log(factor.diagonal()).sum()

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
        r_age = np.abs(self.knots[:, None] - self.knots) / hyper.age_length
        age = np.vdot(rows.shares.T @ changing @ rows.shares, smooth_slope(r_age) * r_age**2)
        kinship, lengths = hyper.kinship(self._same_source), []
        for term, slope in ((SMOOTH, smooth_slope(r_smooth)), (ROUGH, rough_slope(r_rough))):
            H = np.tensordot(hyper.variances[:, term], sums, axes=1) * slope * kinship
            scaled = rows.points / hyper.lengths[term]
            lengths.append(2 * (H.sum(axis=1) @ scaled**2 - (scaled * (H @ scaled)).sum(axis=0)))
        H = np.tensordot(hyper.variances[:, SERIES], sums, axes=1) * self._same_source
        by_level = (self.levels * (H.astype(self.levels.dtype) @ self.levels)).sum(axis=0)
        sharing = SHARING_SPREAD * hyper.sharing * np.bincount(self.owners, by_level)

        def by_column(weights: np.ndarray) -> np.ndarray:
            return hyper.basis_variances(rows.basis.shape[1]) * (rows.basis * (weights @ rows.basis)).sum(
                axis=0
            )

        known, common = by_column(W), 0.0
        if not self._same_source.all():
            across = by_column(W * ~self._same_source[np.ix_(rows.which, rows.which)])
            known -= (1 - hyper.common) * across
            apart = np.tensordot(sums * ~self._same_source, kernels[:SOURCE], axes=((1, 2), (1, 2)))
            common = (1 - hyper.common) * (
                np.vdot(hyper.variances[:, :SOURCE], apart) + hyper.common * across.sum()
            )
        spread = VARIANCE_SPREAD * np.r_[variances.ravel(), hyper.noise * W.trace(), known[0]]
        return value, np.concatenate([spread, [known[1:].sum(), age, common], *lengths, sharing])

    def _kernels(self, hyper: Hyperparameters) -> tuple[np.ndarray, list[np.ndarray]]:
        r = [distances(points, points) for points in self.rows.points / hyper.lengths[:, None]]
        kernels = np.empty((LOG_VARIANCES.shape[1], *self._same_source.shape))
        kernels[SMOOTH], kernels[ROUGH], kernels[LINEAR], kernels[MEAN] = (
            smooth(r[0]),
            rough(r[1]),
            self._linear,
            1,
        )
        kernels[:SOURCE] *= hyper.kinship(self._same_source)
        kernels[SOURCE], kernels[SERIES] = self._same_source, self.series_kernel(hyper)
        kernels[OWN] = (self.labels[:, None] == self.labels) & self._same_source
        return kernels, r

    def series_kernel(self, hyper: Hyperparameters) -> np.ndarray:
        weighted = self.levels * np.sqrt(hyper.sharing[self.owners], dtype=self.levels.dtype)
        return weighted @ weighted.T * self._same_source

    def _factor(self, hyper: Hyperparameters, kernels: np.ndarray) -> list[np.ndarray]:
        """The Cholesky factor of the rows' covariance, and the two factors of its changing part."""
        which, shares = self.rows.which, self.rows.shares
        K, changing = np.tensordot(hyper.variances, kernels, axes=1).take(which, 2).take(which, 1)
        by_age = shares @ hyper.by_age(self.knots) @ shares.T
        K += changing * by_age
        basis = self.rows.basis * np.sqrt(hyper.basis_variances(self.rows.basis.shape[1]))
        known = basis @ basis.T
        K += (
            known
            if self._same_source.all()
            else known * hyper.kinship(self._same_source)[np.ix_(which, which)]
        )
        K[np.diag_indices_from(K)] += hyper.noise + MIN_NOISE
        return [linalg.cholesky(K.T, lower=True, overwrite_a=True, check_finite=False), changing, by_age]

    @cached_property
    def _linear(self) -> np.ndarray:
        points = level_off(self.rows.points)
        return points @ points.T / points.shape[1]

    @cached_property
    def _same_source(self) -> np.ndarray:
        return self.rows.sources[:, None] == self.rows.sources

    @cached_property
    def _by_mix(self) -> sparse.csr_array:
        rows = np.arange(len(self.rows.which))
        return sparse.csr_array((np.ones(len(rows)), (self.rows.which, rows)))
