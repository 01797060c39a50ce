"""An average of Gaussian processes over mixes and ages, each with its own view of the features."""

from functools import cached_property
from typing import Self, get_args

import numpy as np

from pozzolan.models.curves import Ages
from pozzolan.models.gaussian_process.kernels import distance_blocks, rough, smooth
from pozzolan.models.gaussian_process.levels import Levels, Warp
from pozzolan.models.gaussian_process.likelihood import LINEAR, MEAN, SHARED, Likelihood
from pozzolan.models.training import Training
from pozzolan.record import Array, Record

TUNING_ROWS = 800
ROWS_PER_MIX = 16
BLOCK_CELLS = 2**15  # kernels are computed in blocks that stay in the processor's cache


class View(Record):
    """One process's smooth, rough and linear terms, on features seen through its `warp`."""

    warp: Warp
    lengths: Array
    weights: Array
    slopes: Array


class GaussianProcess(Record):
    """A mix's curve is the `mean` curve, plus the `effects` of its levels, plus what each view adds.

    `mixes` are the tested ones, in the `columns` that vary between them, standardised once more so that a
    mix tested at many ages counts once.
    """

    ages: Ages
    columns: Array
    centre: Array
    spread: Array
    mixes: Array
    mean: Array
    effects: Array
    views: tuple[View, ...]

    @classmethod
    def fit(cls, training: Training, seed: int, views: int = 4, steps: int = 6, rows: int = 2500) -> Self:
        """Learns from at most `rows` rows, with hyperparameters chosen on at most TUNING_ROWS of them."""
        rng, ages = np.random.default_rng(seed), Ages.fit(training)
        chosen = _whole_mixes(training.data.mixes, rows, rng)
        F, shares = ages.split(training.F[chosen])
        z, labels = training.z[chosen], training.data.mixes[chosen]
        mixes, first, which = np.unique(F, axis=0, return_index=True, return_inverse=True)
        varies = np.ptp(mixes, axis=0) > 1e-9
        columns = np.flatnonzero(varies if varies.any() else ~varies)
        mixes = mixes[:, columns]
        centre, spread = mixes.mean(axis=0), np.where(varies[columns], mixes.std(axis=0), 1)
        mixes = (mixes - centre) / spread
        levels = Levels(mixes)
        at_levels = levels.shares(mixes)

        def likelihood(points: np.ndarray, part: np.ndarray) -> Likelihood:
            kept, places = np.unique(which[part], return_inverse=True)
            used = np.unique(at_levels[kept].indices)
            return Likelihood(
                points=points[kept],
                levels=at_levels[kept][:, used].astype(np.float32).toarray(),
                owners=levels.owners[used],
                labels=labels[first[kept]],
                knots=ages.knots,
                which=places,
                shares=shares[part],
                z=z[part],
            )

        fitted, means, effects = [], [], []
        for warp in get_args(Warp)[:views]:
            points = levels.warp(mixes, warp)
            hyper = likelihood(points, _whole_mixes(labels, TUNING_ROWS, rng)).climb(steps)
            weights = likelihood(points, np.arange(len(z))).weights(hyper) / views
            slopes = points.T @ weights[LINEAR] / len(columns)
            fitted.append(View(warp=warp, lengths=hyper.lengths, weights=weights[:LINEAR], slopes=slopes))
            means.append(weights[MEAN].sum(axis=0))
            effects.append(hyper.sharing[levels.owners, None] * (at_levels.T @ weights[SHARED]))
        return cls(
            ages=ages,
            columns=columns,
            centre=centre,
            spread=spread,
            mixes=mixes,
            mean=np.sum(means, axis=0),
            effects=np.sum(effects, axis=0),
            views=tuple(fitted),
        )

    def predict(self, F: np.ndarray) -> np.ndarray:
        F, shares = self.ages.split(F)
        F = (F[:, self.columns] - self.centre) / self.spread
        curves = self.mean + self._levels.shares(F) @ self.effects
        for view, tested in zip(self.views, self._tested, strict=True):
            points = self._levels.warp(F, view.warp)
            curves += points @ view.slopes
            for kernel, length, weights in zip((smooth, rough), view.lengths, view.weights, strict=True):
                blocks = distance_blocks(points / length, tested / length, BLOCK_CELLS // len(tested))
                curves += np.concatenate([kernel(block) @ weights for block in blocks])
        return self.ages.read(curves, shares)

    @cached_property
    def _levels(self) -> Levels:
        return Levels(self.mixes)

    @cached_property
    def _tested(self) -> list[np.ndarray]:
        return [self._levels.warp(self.mixes, view.warp) for view in self.views]


def _whole_mixes(mixes: np.ndarray, limit: int, rng: np.random.Generator) -> np.ndarray:
    """At most `limit` rows, a random mix at a time. A mix with very many rows does not crowd out the rest."""
    _, which, counts = np.unique(mixes, return_inverse=True, return_counts=True)
    turn = rng.integers(np.ceil(counts / ROWS_PER_MIX).astype(int)[which])
    return np.sort(np.lexsort((rng.random(len(counts))[which], turn))[:limit])
