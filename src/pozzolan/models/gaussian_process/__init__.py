"""An average of Gaussian processes over mixes and ages, around what is generally known of strength."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from pozzolan.models.gaussian_process.evidence import Evidence
from pozzolan.models.gaussian_process.kernels import BLOCK_CELLS, distance_blocks, level_off, rough, smooth
from pozzolan.models.gaussian_process.levels import Warp
from pozzolan.models.gaussian_process.likelihood import LINEAR, MEAN, ROUGH, SMOOTH, SOURCE, Hyperparameters
from pozzolan.models.gaussian_process.posterior import Posterior
from pozzolan.models.gaussian_process.series import series_weights
from pozzolan.models.gaussian_process.space import Space
from pozzolan.record import Array, Record

CHUNK_ROWS = 1024


class View(Record):
    """One process, which sees the features through its `warp`.

    `dual` has its weight on each anchor at each knot, and `coefficients` that on the basis, for each source.
    """

    warp: Warp
    hyper: Hyperparameters
    dual: Array
    coefficients: Array


class GaussianProcess(Record):
    """A mix's curve is what general knowledge expects, plus the mean of the `views`, plus its series' effect.

    `X`, `z`, `labels` and `sources` are the rows that it learned from. `anchors` are their mixes, followed
    by the wetter twins that keep strength from rising with water. `trends` has a curve for each level of
    each feature, and `series` one for each tested mix.

    Each method takes the rows' `sources` by name. A name that is new has no effect of its own. Without
    names, rows belong to the table's unnamed source, which is the user's own. If it has none, their source
    is guessed from their values, and they are as uncertain as a new source's.
    """

    space: Space
    X: Array
    z: Array
    labels: Array
    sources: Array
    anchors: Array
    anchor_sources: Array
    trends: Array
    series: Array
    views: tuple[View, ...]

    def predict(self, X: np.ndarray, sources: np.ndarray | None = None) -> np.ndarray:
        return self.space.scale.back(self.mean(X, sources))

    def interval(
        self, X: np.ndarray, confidence_level: float, sources: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The bounds within which a test of each new mix is expected."""
        mean, half = self.mean(X, sources), ndtri((1 + confidence_level) / 2) * self.deviation(X, sources)
        return self.space.scale.back(mean - half), self.space.scale.back(mean + half)

    def mean(self, X: np.ndarray, sources: np.ndarray | None = None) -> np.ndarray:
        """The prediction on the process's own scale, on which errors are normal."""
        is_guessed = sources is None and "" not in self.space.sources
        return self.space.read(*self.curves(X, None if is_guessed else self._numbers(X, sources)))

    def deviation(self, X: np.ndarray, sources: np.ndarray | None = None) -> np.ndarray:
        """The standard deviation of a test of each new mix about `mean`."""
        numbers, parts = self._numbers(X, sources), []
        for start in range(0, len(X), CHUNK_ROWS):
            rows = self.space.rows(X[start : start + CHUNK_ROWS], numbers[start : start + CHUNK_ROWS])
            variances = [posterior.forecast(rows).variance() for posterior in self._posteriors]
            # The views' variances are log-normal, and their plain mean would be that of the widest few.
            parts.append(np.exp(np.log(variances).mean(axis=0)))
        return np.sqrt(np.concatenate(parts))

    def sample(
        self, X: np.ndarray, count: int, rng: np.random.Generator, sources: np.ndarray | None = None
    ) -> np.ndarray:
        """`count` joint draws of the rows' true values, one in each row, without the scatter of a test.

        Time grows with the cube of the number of rows, which should be a few thousand at most.
        """
        rows = self.space.rows(X, self._numbers(X, sources))
        forecasts = [posterior.forecast(rows) for posterior in self._posteriors]
        turns = np.array_split(np.arange(count), len(forecasts))
        draws = np.vstack([each.draw(len(turn), rng) for each, turn in zip(forecasts, turns, strict=True)])
        return self.space.scale.back(draws + self.mean(X, sources))

    def curves(self, X: np.ndarray, numbers: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """Each row's curve over the knots, free of the rule on age, and its share in each knot."""
        points, shares = self.space.locate(X)
        levels = self._evidence.levels
        found = [
            self._in_series(points[block], None if numbers is None else numbers[block])
            for block in self._blocks(len(X))
        ]
        series, belonging = map(np.vstack, zip(*found, strict=True))
        by_view = [
            self._view_curves(view, anchors, levels.warp(points, view.warp), belonging)
            for view, anchors in zip(self.views, self._warped_anchors, strict=True)
        ]
        weights = np.mean([view.hyper.kinship(belonging) @ view.coefficients for view in self.views], axis=0)
        known = self.space.expected(X, weights)
        return known + np.mean(by_view, axis=0) + levels.shares(points) @ self.trends + series, shares

    def _in_series(self, points: np.ndarray, numbers: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """The effect of each row's series, and its share in each source."""
        tested = self._evidence.rows
        allowed = True if numbers is None else numbers[:, None] == tested.sources
        weights = series_weights(points, tested.points, allowed)
        every = np.arange(len(self.space.sources))
        belonging = (
            weights @ (tested.sources[:, None] == every) if numbers is None else numbers[:, None] == every
        )
        return weights @ self.series, belonging.astype(float)

    def _view_curves(
        self, view: View, anchors: np.ndarray, points: np.ndarray, belonging: np.ndarray
    ) -> np.ndarray:
        hyper, by_age = view.hyper, view.hyper.by_age(self.space.ages.knots)
        weights = [view.dual @ (lasting + changing * by_age) for lasting, changing in hyper.variances.T]
        kinship, in_source = hyper.kinship(belonging), np.eye(belonging.shape[1])[self.anchor_sources].T
        curves = kinship @ (in_source @ weights[MEAN]) + belonging @ (in_source @ weights[SOURCE])
        flat, flat_anchors = level_off(points), level_off(anchors) / points.shape[1]
        is_at_home = (belonging == 1).all()  # as always with one source, where a third of the work is saved
        if is_at_home:
            curves += flat @ (flat_anchors.T @ weights[LINEAR])
        blocks = self._blocks(len(points))
        for term, kernel in ((SMOOTH, smooth), (ROUGH, rough)):
            length = hyper.lengths[term]
            for block, r in zip(
                blocks, distance_blocks(points / length, anchors / length, blocks[0].stop), strict=True
            ):
                curves[block] += (
                    kernel(r) if is_at_home else kernel(r) * kinship[block, self.anchor_sources]
                ) @ weights[term]
        for block in () if is_at_home else blocks:
            curves[block] += (flat[block] @ flat_anchors.T * kinship[block, self.anchor_sources]) @ weights[
                LINEAR
            ]
        return curves

    def _blocks(self, count: int) -> list[slice]:
        size = max(BLOCK_CELLS // len(self.anchors), 16)
        return [slice(start, start + size) for start in range(0, count, size)]

    def _numbers(self, X: np.ndarray, sources: np.ndarray | None) -> np.ndarray:
        return self.space.number(np.full(len(X), "") if sources is None else sources)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.space, self.X, self.z, self.labels, self.sources)

    @cached_property
    def _posteriors(self) -> list[Posterior]:
        return [Posterior(self._evidence, view.warp, view.hyper) for view in self.views]

    @cached_property
    def _warped_anchors(self) -> list[np.ndarray]:
        return [self._evidence.levels.warp(self.anchors, view.warp) for view in self.views]
