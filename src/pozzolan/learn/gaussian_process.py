"""An average of Gaussian processes over mixes and ages, each with its own view of the features."""

from functools import cached_property
from typing import Self

import numpy as np

from pozzolan.learn.curves import Ages
from pozzolan.learn.evidence import Evidence, distances, rough, smooth
from pozzolan.learn.training import Training
from pozzolan.record import Array, Record

TUNING_ROWS = 800
MAX_ROWS = 3000
ROWS_PER_MIX = 16
SAME_WITHIN = 0.02
BLOCK_CELLS = 2**15  # kernels are computed in blocks that stay in the processor's cache
WARPS = (0.3, 1.0, 0.0, 0.7)


class Levels:
    """The distinct values that each feature takes among the tested mixes."""

    def __init__(self, mixes: np.ndarray) -> None:
        self.values, self.ranks = [], []
        for column in mixes.T:
            values, counts = np.unique(column.round(6), return_counts=True)
            ranks = counts.cumsum() - counts / 2 - len(column) / 2
            self.values.append(values)
            self.ranks.append(ranks / (np.sqrt(counts @ ranks**2 / len(column)) or 1))
        self.starts = np.cumsum([0, *map(len, self.values)])
        self._values, self._ranks = np.concatenate(self.values), np.concatenate(self.ranks)

    def locate(self, F: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each cell's standardised rank, its nearest level, and how fully it counts as that level."""
        steps = np.arange(self.starts[-1], dtype=float)
        spans = zip(F.T, self.values, self.starts, self.starts[1:], strict=False)
        places = np.column_stack([np.interp(x, values, steps[a:b]) for x, values, a, b in spans])
        nearest = places.round().astype(int)
        closeness = np.maximum(1 - np.abs(F - self._values[nearest]) / SAME_WITHIN, 0)
        return np.interp(places, steps, self._ranks), nearest, closeness


class View(Record):
    """One process. It sees each feature moved by `warp`, from 0 to 1, towards its rank."""

    warp: Array
    lengths: Array
    weights: Array
    slopes: Array


class GaussianProcess(Record):
    """The views' summed curves, the `effects` of sharing a level with tested mixes, and a `common` curve."""

    ages: Ages
    columns: Array
    centre: Array
    spread: Array
    mixes: Array
    views: tuple[View, ...]
    effects: Array
    common: Array

    @classmethod
    def fit(cls, training: Training, seed: int, views: int = 1, steps: int = 6, rate: float = 0.4) -> Self:
        rng = np.random.default_rng(seed)
        ages = Ages.fit(training)
        rows = _whole_mixes(training.data.mixes, MAX_ROWS, rng)
        F, shares = ages.split(training.F[rows])
        z, labels = training.z[rows], training.data.mixes[rows]
        mixes, first, which = np.unique(F, axis=0, return_index=True, return_inverse=True)
        columns = np.flatnonzero(np.ptp(mixes, axis=0) > 1e-9) if len(mixes) > 1 else np.zeros(1, int)
        centre, spread = mixes[:, columns].mean(axis=0), mixes[:, columns].std(axis=0) + 1e-9
        mixes = (mixes[:, columns] - centre) / spread
        levels = Levels(mixes)
        ranks, nearest, _ = levels.locate(mixes)
        shared = sum(level[:, None] == level for level in nearest.T) / len(columns)

        def evidence(points: np.ndarray, part: np.ndarray) -> Evidence:
            kept, places = np.unique(which[part], return_inverse=True)
            return Evidence(
                points[kept],
                shared[np.ix_(kept, kept)],
                labels[first[kept]],
                places,
                ages.knots,
                shares[part],
                z[part],
            )

        fitted, effects, common = [], np.zeros((levels.starts[-1], len(ages.knots))), 0
        for view in range(views):
            warp = np.full(len(columns), WARPS[view % len(WARPS)])
            points = mixes + warp * (ranks - mixes)
            tuning = evidence(points, _whole_mixes(labels, TUNING_ROWS, rng))
            hyper = tuning.hyperparameters(tuning.climb(steps, rate))
            weights = evidence(points, np.arange(len(z))).weights(hyper) / views
            slopes = points.T @ weights[2] / len(columns)
            fitted.append(View(warp=warp, lengths=hyper.lengths, weights=weights[:2], slopes=slopes))
            np.add.at(effects, nearest, weights[3][:, None] / len(columns))
            common += weights[5].sum(axis=0)
        return cls(
            ages=ages,
            columns=columns,
            centre=centre,
            spread=spread,
            mixes=mixes,
            views=tuple(fitted),
            effects=effects,
            common=common,
        )

    def predict(self, F: np.ndarray) -> np.ndarray:
        F, shares = self.ages.split(F)
        F = (F[:, self.columns] - self.centre) / self.spread
        ranks, nearest, closeness = self._levels.locate(F)
        curves = self.common + np.einsum("ij,ijk->ik", closeness, self.effects[nearest])
        block = BLOCK_CELLS // len(self.mixes)
        for view in self.views:
            points = F + view.warp * (ranks - F)
            tested = self.mixes + view.warp * (self._ranks - self.mixes)
            curves += points @ view.slopes
            for kernel, length, weights in zip((smooth, rough), view.lengths, view.weights, strict=True):
                A, B = points / length, tested / length
                for start in range(0, len(F), block):
                    curves[start : start + block] += kernel(distances(A[start : start + block], B)) @ weights
        return self.ages.read(curves, shares)

    @cached_property
    def _levels(self) -> Levels:
        return Levels(self.mixes)

    @cached_property
    def _ranks(self) -> np.ndarray:
        return self._levels.locate(self.mixes)[0]


def _whole_mixes(mixes: np.ndarray, limit: int, rng: np.random.Generator) -> np.ndarray:
    """At most `limit` rows, a random mix at a time. A mix with very many rows does not crowd out the rest."""
    _, which, counts = np.unique(mixes, return_inverse=True, return_counts=True)
    turn = rng.integers(np.ceil(counts / ROWS_PER_MIX).astype(int)[which])
    return np.sort(np.lexsort((rng.random(len(counts))[which], turn))[:limit])
