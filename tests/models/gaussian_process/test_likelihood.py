import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import Matern

from pozzolan.models.gaussian_process.covariance import SERIES, Rows, covariance, variance
from pozzolan.models.gaussian_process.kernels import TIP, level_off
from pozzolan.models.gaussian_process.likelihood import MIN_NOISE, Likelihood


def small_evidence(knots, sources=1):
    rng = np.random.default_rng(0)
    rows = Rows(
        points=rng.normal(size=(12, 3)),
        sources=np.arange(12) // 4 % sources,
        which=rng.permutation(30) % 12,
        shares=rng.dirichlet(np.ones(knots), 30),
        basis=rng.normal(size=(30, 5)),
    )
    return Likelihood(
        rows=rows,
        levels=rng.random((12, 9)),
        owners=np.repeat(np.arange(3), 3),
        labels=np.arange(12) // 2,
        knots=np.linspace(-1, 2, knots),
        z=rng.normal(size=30),
    )


@pytest.mark.parametrize(("knots", "sources"), [(1, 1), (4, 1), (4, 3)])
def test_gradient_matches_finite_differences(knots, sources):
    likelihood = small_evidence(knots, sources)
    deviations = np.random.default_rng(1).normal(0, 0.7, likelihood.size)
    steps = (approx_fprime(deviations, lambda at: likelihood.loss(at)[0], step) for step in (1e-3, -1e-3))
    assert likelihood.loss(deviations)[1] == pytest.approx(sum(steps) / 2, rel=1e-3, abs=1e-3)


def test_loss_and_forecasts_use_the_stated_covariance():
    likelihood = small_evidence(4, sources=3)
    hyper, rows, knots = (
        likelihood.hyperparameters(np.zeros(likelihood.size)),
        likelihood.rows,
        likelihood.knots,
    )
    points, levels, labels, sources = (
        each[rows.which] for each in (rows.points, likelihood.levels, likelihood.labels, rows.sources)
    )
    same = sources[:, None] == sources
    correlation = np.where(same, 1, 0.5)
    by_age = rows.shares @ Matern(hyper.age_length, nu=2.5)(knots[:, None]) @ rows.shares.T
    kernels = [
        correlation * Matern(hyper.lengths[0], nu=2.5)(points),
        correlation
        * np.exp(TIP - np.hypot(TIP, cdist(points / hyper.lengths[1], points / hyper.lengths[1]))),
        correlation * (level_off(points) @ level_off(points).T / 3),
        correlation,
        same,
        same * (levels @ levels.T / 3),
        labels[:, None] == labels,
    ]
    terms = [
        kernel * (lasting + changing * by_age)
        for kernel, (lasting, changing) in zip(kernels, hyper.variances.T, strict=True)
    ]
    known = correlation * (rows.basis @ np.diag([hyper.doubt, 1, 1, 1, 1]) @ rows.basis.T)
    whole = sum(terms) + known + (hyper.noise + MIN_NOISE) * np.eye(30)
    expected = -multivariate_normal(cov=whole).logpdf(likelihood.z) - 15 * np.log(2 * np.pi)
    assert likelihood.loss(np.zeros(likelihood.size))[0] == pytest.approx(expected, rel=1e-6)
    lasting = sum(terms[:SERIES]) + known
    assert covariance(hyper, knots, rows, rows) == pytest.approx(lasting, rel=1e-6)
    assert variance(hyper, knots, rows) == pytest.approx(lasting.diagonal(), rel=1e-6)
