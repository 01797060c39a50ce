"""Fitting the Gaussian process to a table of one mix or more."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.grouping import find_batches
from pozzolan.data.schema import Role
from pozzolan.models.gaussian_process import GaussianProcess, View
from pozzolan.models.gaussian_process.covariance import Rows
from pozzolan.models.gaussian_process.evidence import Evidence
from pozzolan.models.gaussian_process.levels import Warp
from pozzolan.models.gaussian_process.posterior import Posterior
from pozzolan.models.gaussian_process.series import smooth_trends
from pozzolan.models.gaussian_process.space import Space
from pozzolan.models.gaussian_process.water import WaterRule
from pozzolan.models.training import Training

WARPS: tuple[Warp, ...] = ("none", "smooth_rank", "stretch_low", "stretch_high")
# These bound the time, which grows with the cube of the rows. None was tuned for accuracy.
TUNING_ROWS = 800
ROWS_PER_MIX = 16  # taken from each mix before any gives more
ROWS_FOR_ALL_VIEWS = 500  # a larger table gets two views, since four gain it under 1% for twice the time
FEW_ROWS = 200  # up to here a second process for each view takes only milliseconds
FEW_MIXES = 5  # beyond this, the draws that processes start from close in on the prior's median
WATER_ROUNDS = 3


def fit_process(
    training: Training, seed: int, views: int | Literal["auto"] = "auto", steps: int = 6, rows: int = 2500
) -> GaussianProcess:
    """Learns from at most `rows` rows, with hyperparameters chosen on at most TUNING_ROWS of them.

    It averages so many `views`, each with a warp of its own and `steps` of optimisation. Six steps did best
    on the tables of docs/benchmarks.md.
    """
    if views == "auto":
        views = len(WARPS) if len(training.data) <= ROWS_FOR_ALL_VIEWS else 2
    rng = np.random.default_rng(seed)
    chosen = _whole_mixes(training.data, rows, rng)
    data, space = training.data.take(chosen), Space.fit(training, chosen)
    # Batches of one design count as one mix in a test, but each has a random effect of its own.
    batches = find_batches(data.schema, data.X)
    evidence = Evidence(space, data.X, space.scale.forward(data.y), batches, space.number(data.sources))
    posteriors = list(_tune(evidence, data, views, steps, rng))
    alphas = np.array([posterior.solve(evidence.residuals) for posterior in posteriors])
    process = _assemble(posteriors, alphas, evidence.rows, np.zeros(len(data)))
    water = data.schema.positions(Role.WATER, Role.WATER_BINDER)
    if not space.knowledge or not water:
        return process
    rule = WaterRule(process, posteriors, water)
    for _ in range(WATER_ROUNDS):
        if not rule.extend(process, rng):
            break
        changes, forces, twins = rule.enforce()
        process = _assemble(posteriors, np.add(alphas, changes), _joined(evidence.rows, twins), forces)
    return process


def _tune(
    evidence: Evidence, data: Dataset, views: int, steps: int, rng: np.random.Generator
) -> Iterator[Posterior]:
    """Chooses each view's hyperparameters.

    Few mixes cannot settle them, so a small table gets two processes for each view. Those start from opposite
    draws of the prior, and their average stands in for an average over the posterior.
    """
    spread = np.sqrt(min(1, FEW_MIXES / data.mix_count))
    for warp in WARPS[:views]:
        tuning = evidence.likelihood(warp, _whole_mixes(data, TUNING_ROWS, rng))
        for start in tuning.draw_pair(spread, rng) if len(data) <= FEW_ROWS else np.zeros((1, tuning.size)):
            yield Posterior(evidence, warp, tuning.optimise(steps, start))


def _assemble(
    posteriors: list[Posterior], alphas: np.ndarray, anchors: Rows, forces: np.ndarray
) -> GaussianProcess:
    """The process whose views put `alphas` on the table's rows, and `forces` on all the `anchors`.

    The anchors begin with those rows. Forces do not act on the series, which a twin shares with its row.
    """
    evidence, views, series, effects = posteriors[0].evidence, [], [], []
    at_levels = evidence.levels.shares(evidence.rows.points)
    for posterior, alpha in zip(posteriors, alphas, strict=True):
        weights = forces + np.pad(alpha, (0, len(forces) - len(alpha)))
        dual = _sum_by(anchors.which, weights[:, None] * anchors.shares)
        coefficients = _sum_by(anchors.sources[anchors.which], weights[:, None] * anchors.basis)
        coefficients *= posterior.hyper.basis_variances(anchors.basis.shape[1])
        views.append(View(warp=posterior.warp, hyper=posterior.hyper, dual=dual, coefficients=coefficients))
        curves = _sum_by(evidence.rows.which, alpha[:, None] * evidence.rows.shares) @ posterior.series_by_age
        series.append(posterior.series_by_mix @ curves)
        effects.append(posterior.hyper.sharing[evidence.levels.owners, None] * (at_levels.T @ curves))
    # Trends reach every mix, so they cannot be used where a series must keep within its source.
    trends = smooth_trends(at_levels, np.mean(effects, axis=0)) * (len(evidence.space.sources) == 1)
    return GaussianProcess(
        space=evidence.space,
        X=evidence.X,
        z=evidence.z,
        labels=evidence.labels,
        sources=evidence.sources,
        anchors=anchors.points,
        anchor_sources=anchors.sources,
        trends=trends,
        series=np.mean(series, axis=0) - at_levels @ trends,
        views=tuple(views),
    )


def _joined(first: Rows, second: Rows) -> Rows:
    shifted = second._replace(which=second.which + len(first.points))
    return Rows(*(np.concatenate(pair) for pair in zip(first, shifted, strict=True)))


def _sum_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    sums = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(sums, groups, values)
    return sums


def _whole_mixes(data: Dataset, limit: int, rng: np.random.Generator) -> np.ndarray:
    """At most `limit` rows, a random mix at a time. A mix with very many rows does not crowd out the rest.

    Rows of the unnamed source come first: they are the user's own, and the others are borrowed.
    """
    _, which, counts = np.unique(data.mixes, return_inverse=True, return_counts=True)
    turn = rng.integers(np.ceil(counts / ROWS_PER_MIX).astype(int)[which])
    return np.sort(np.lexsort((rng.random(len(counts))[which], turn, data.sources != ""))[:limit])
