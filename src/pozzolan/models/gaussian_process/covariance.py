"""The Gaussian process's covariance: how alike it expects two results to be.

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

from typing import NamedTuple

import numpy as np

from pozzolan.models.gaussian_process.kernels import distances, level_off, rough, smooth
from pozzolan.record import Array, Record

SMOOTH, ROUGH, LINEAR, MEAN, SOURCE, SERIES, OWN = range(7)


class Hyperparameters(Record):
    """The sizes and length scales of the terms.

    `variances` has a lasting and a changing row, with a column for each term. `knowledge` scales the prior's
    covariance, and `doubt` is the variance of one factor on all that the prior expects. `common` is the share
    that two sources have in common. `sharing` is each feature's part in the series term.
    """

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

    def between_sources(self, same_source: np.ndarray) -> np.ndarray:
        """The correlation of a term between two mixes' sources: 1 for the same, and `common` otherwise."""
        return self.common + (1 - self.common) * same_source


class Rows(NamedTuple):
    """Rows as the process sees them. Row `i` is mix `which[i]`, and has `shares[i]` in the knots of age.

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
    """The covariance between two sets of rows, without noise or the effects of series and single mixes."""
    same = A.sources[:, None] == B.sources
    correlation = hyper.between_sources(same)
    r = [distances(A.points / length, B.points / length) for length in hyper.lengths]
    linear = level_off(A.points) @ level_off(B.points).T / A.points.shape[1]
    kernels = np.array(
        [correlation * smooth(r[0]), correlation * rough(r[1]), correlation * linear, correlation, same]
    )
    by_mix = np.tensordot(hyper.variances[:, :SERIES], kernels, axes=1)
    lasting, changing = by_mix.take(A.which, 1).take(B.which, 2)
    known = (A.basis * hyper.basis_variances(A.basis.shape[1])) @ B.basis.T
    by_age = A.shares @ hyper.by_age(knots) @ B.shares.T
    return lasting + changing * by_age + known * correlation[np.ix_(A.which, B.which)]


def variance(hyper: Hyperparameters, knots: np.ndarray, rows: Rows) -> np.ndarray:
    """The diagonal of `covariance`."""
    kernels = np.ones((SERIES, len(rows.which)))
    kernels[LINEAR] = (level_off(rows.points) ** 2).mean(axis=1)[rows.which]
    lasting, changing = hyper.variances[:, :SERIES] @ kernels
    by_age = ((rows.shares @ hyper.by_age(knots)) * rows.shares).sum(axis=1)
    return lasting + changing * by_age + rows.basis**2 @ hyper.basis_variances(rows.basis.shape[1])
