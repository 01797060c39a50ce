import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import Matern

from pozzolan.models.gaussian_process.likelihood import MIN_NOISE, Likelihood


def small_evidence(knots):
    rng = np.random.default_rng(0)
    return Likelihood(
        points=rng.normal(size=(12, 3)),
        levels=rng.random((12, 9)),
        owners=np.repeat(np.arange(3), 3),
        labels=np.arange(12) // 2,
        knots=np.linspace(-1, 2, knots),
        which=rng.permutation(30) % 12,
        shares=rng.dirichlet(np.ones(knots), 30),
        z=rng.normal(size=30),
    )


@pytest.mark.parametrize("knots", [1, 4])
def test_gradient_matches_finite_differences(knots):
    likelihood = small_evidence(knots)
    deviations = np.random.default_rng(1).normal(0, 0.7, likelihood.size)
    steps = (approx_fprime(deviations, lambda at: likelihood.loss(at)[0], step) for step in (1e-3, -1e-3))
    assert likelihood.loss(deviations)[1] == pytest.approx(sum(steps) / 2, rel=1e-3, abs=1e-3)


def test_loss_is_the_density_under_the_stated_covariance():
    likelihood = small_evidence(4)
    hyper = likelihood.hyperparameters(np.zeros(likelihood.size))
    points, levels = likelihood.points[likelihood.which], likelihood.levels[likelihood.which]
    labels, shares = likelihood.labels[likelihood.which], likelihood.shares
    by_age = shares @ Matern(hyper.age_length, nu=2.5)(likelihood.knots[:, None]) @ shares.T
    kernels = [
        Matern(hyper.lengths[0], nu=2.5)(points),
        Matern(hyper.lengths[1], nu=0.5)(points),
        points @ points.T / 3,
        levels @ levels.T / 3,
        labels[:, None] == labels,
        1,
    ]
    covariance = (hyper.noise + MIN_NOISE) * np.eye(30)
    for kernel, (lasting, changing) in zip(kernels, hyper.variances.T, strict=True):
        covariance += kernel * (lasting + changing * by_age)
    expected = -multivariate_normal(cov=covariance).logpdf(likelihood.z) - 15 * np.log(2 * np.pi)
    assert likelihood.loss(np.zeros(likelihood.size))[0] == pytest.approx(expected, rel=1e-6)
