"""What general knowledge says of a table without its results, and how far the results move it."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.dataset import Dataset
from pozzolan.models.gaussian_process.space import Space
from pozzolan.models.knowledge import MIX_SCATTER, design_matrix
from pozzolan.models.knowledge.prior import Prior, shipped_priors
from pozzolan.models.training import Training

SOURCE = "general knowledge"


def knowledge_applies(data: Dataset) -> bool:
    """Whether the target is the compressive strength of a Portland concrete."""
    target = data.schema.target
    return target.is_strength and not target.classes and _space(data).knowledge is not None


def as_expected(data: Dataset) -> Dataset:
    """The same rows with the strengths that general knowledge expects, as a source of their own."""
    prior, design = _design(data)
    y, unit = np.exp(design @ prior.mean), data.schema.target.unit
    y = convert(y, "MPa", unit) if convertible("MPa", unit) else y
    return replace(data, y=y, sources=np.full(len(data), SOURCE, dtype=object))


def expected_bounds(data: Dataset, confidence_level: float) -> tuple[np.ndarray, np.ndarray]:
    """The interval around what general knowledge expects, for a laboratory that it knows nothing of."""
    prior, design = _design(data)
    deviation = np.sqrt(np.sum(design @ prior.covariance * design, axis=1) + MIX_SCATTER**2)
    y, factor = as_expected(data).y, np.exp(ndtri((1 + confidence_level) / 2) * deviation)
    return y / factor, y * factor


def coefficients_settled(data: Dataset) -> tuple[float, int]:
    """How many of the prior's coefficients the rows settle, and how many apply to their materials and ages.

    The first is the effective degrees of freedom of a Bayesian regression in which each mix counts once.
    """
    prior, design = _design(data)
    apply = np.abs(design).max(axis=0) > 1e-9
    _, mix, counts = np.unique(data.mixes, return_inverse=True, return_counts=True)
    basis = design[:, apply] @ np.linalg.cholesky(prior.covariance[np.ix_(apply, apply)])
    gains = np.linalg.svd(basis / np.sqrt(counts[mix, None]) / MIX_SCATTER, compute_uv=False) ** 2
    return float(np.sum(gains / (1 + gains))), int(apply.sum())


def _space(data: Dataset) -> Space:
    return Space.fit(Training.prepare(data), np.arange(len(data)))


def _design(data: Dataset) -> tuple[Prior, np.ndarray]:
    space = _space(data)
    assert space.knowledge
    ingredients, X = space.knowledge.ingredients, space.features.fill(data.X)
    prior = shipped_priors().unacquainted_with(ingredients, X)
    days = np.expm1(space.locate(data.X)[1] @ np.log1p(space.days))
    return prior, design_matrix(ingredients, prior.names, X, days)
