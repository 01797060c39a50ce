"""Choosing a Gaussian process's hyperparameters by marginal likelihood.

With K the rows' covariance (covariance.py) and z their results, the loss is the negative log likelihood

    L = z' K⁻¹ z / 2 + log |K| / 2

Since d(K⁻¹) = -K⁻¹ dK K⁻¹ and d log |K| = trace(K⁻¹ dK), any change in K changes it by

    dL = sum(W * dK),   where W = (K⁻¹ - a a') / 2 and a = K⁻¹ z

So one inverse gives the whole gradient. Each hyperparameter is searched as its logarithm, which makes dK:

    for a variance            its own term of K
    for the noise             the noise, on the diagonal
    for the length l of x     the term's variance times slope(r) ((x[i] - x[j]) / l)², where r is the
                              scaled distance and slope(r) = -(dk/dr) / r. With s = x / l and
                              H = W * variance * slope, dL is the sum of H[i, j] (s[i] - s[j])², which is
                              2 (H.sum(1) @ s² - s @ H @ s)
    for the length of age     the same, with the kernel between ages
    for `common`              which is searched as its logit: (1 - common) times the part of K that lies
                              between different sources

The kernels between mixes are the same for all rows of a mix, so W is first summed over each pair of mixes:
once as it is, for the lasting variances, and once times the kernel between ages, for the changing ones.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from pozzolan.models.gaussian_process.covariance import (
    LINEAR,
    MEAN,
    OWN,
    ROUGH,
    SERIES,
    SMOOTH,
    SOURCE,
    Hyperparameters,
    Rows,
)
from pozzolan.models.gaussian_process.kernels import (
    distances,
    level_off,
    rough,
    rough_slope,
    smooth,
    smooth_slope,
)

# The logs of the medians of log-normal priors, for a standardised target and features. They are round figures
# that were chosen by trial on the four tables of docs/benchmarks.md, as were the spreads and Adam's settings.
# The first row has each term's lasting variance, and the second its variance that changes with age.
LOG_VARIANCES = np.array(
    [[-0.5, -1.5, -1.0, -1.0, -1.5, -3.0, -3.5], [-2.0, -3.0, -2.5, -1.0, -3.5, -4.5, -5.0]]
)
LOG_NOISE = -2.7
LOG_LENGTH = 1.0
LOG_DOUBT = -3.8  # a judgement: a laboratory's concretes follow the usual curves to within about 15%
VARIANCE_SPREAD = 1.5  # of the log of each variance
SHARING_SPREAD = 2.0  # of the log of each feature's part in the series term
LEARNING_RATE = 0.4
MIN_NOISE = 1e-5  # keeps the covariance invertible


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
        """Draws two opposite sets of deviations, shifted so that no variance grows on average."""
        logs = np.zeros(self.size)
        logs[: LOG_VARIANCES.size + 2], logs[LOG_VARIANCES.size + 2] = VARIANCE_SPREAD, 1
        logs[-self.rows.points.shape[1] :] = SHARING_SPREAD
        draw = spread * rng.standard_normal(self.size)
        return np.array([draw, -draw]) - logs * spread**2 / 2

    def optimise(self, steps: int, start: np.ndarray) -> Hyperparameters:
        """Takes a few steps of Adam, under a prior centred on `start`. More steps would overfit."""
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

        # W is derived at the top of this file. Only one triangle is filled, at twice its value, and each sum
        # over it is made symmetric once it is small.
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
        correlation, lengths = hyper.between_sources(self._same_source), []
        for term, slope in ((SMOOTH, smooth_slope(r_smooth)), (ROUGH, rough_slope(r_rough))):
            H = np.tensordot(hyper.variances[:, term], sums, axes=1) * slope * correlation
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
        kernels[:SOURCE] *= hyper.between_sources(self._same_source)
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
            else known * hyper.between_sources(self._same_source)[np.ix_(which, which)]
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
