"""An average of Gaussian processes over mixes and ages, around what is generally known of strength."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from pozzolan.models.gaussian_process.covariance import LINEAR, MEAN, ROUGH, SMOOTH, SOURCE, Hyperparameters
from pozzolan.models.gaussian_process.evidence import Evidence
from pozzolan.models.gaussian_process.kernels import BLOCK_CELLS, distance_blocks, level_off, rough, smooth
from pozzolan.models.gaussian_process.levels import Warp
from pozzolan.models.gaussian_process.posterior import Posterior
from pozzolan.models.gaussian_process.series import series_weights
from pozzolan.models.gaussian_process.space import UNNAMED, Space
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

    If some rows were borrowed, `alone` is the process of the user's own, which gives the `deviation`.

    Each method takes the rows' `sources` by name. A name that is new has no effect of its own. A row with
    no name belongs to the table's unnamed source, which is the user's own. If the table has none, the row's
    source is guessed from its values, and it is as uncertain as a new source's.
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
    alone: "GaussianProcess | None" = None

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
        return self.space.read(*self.curves(X, self._numbers(X, sources)))

    def deviation(self, X: np.ndarray, sources: np.ndarray | None = None) -> np.ndarray:
        """The standard deviation of a test of each new mix about `mean`."""
        if self.alone and (sources is None or (sources == "").all()):
            return self.alone.deviation(X) * self.alone.space.scale.sd / self.space.scale.sd
        numbers, parts = self._numbers(X, sources), []
        for start in range(0, len(X), CHUNK_ROWS):
            rows = self.space.rows(X[start : start + CHUNK_ROWS], numbers[start : start + CHUNK_ROWS])
            variances = [posterior.at(rows).variance() for posterior in self._posteriors]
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
        predictives = [posterior.at(rows) for posterior in self._posteriors]
        turns = np.array_split(np.arange(count), len(predictives))
        draws = np.vstack([each.draw(len(turn), rng) for each, turn in zip(predictives, turns, strict=True)])
        return self.space.scale.back(draws + self.mean(X, sources))

    def curves(self, X: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's curve over the knots, free of the rule on age, and its share in each knot."""
        points, shares = self.space.locate(X)
        firsts, mix_of_row = _distinct(
            np.column_stack([points, numbers])
        )  # one curve serves a mix's every age
        points, numbers, levels = points[firsts], numbers[firsts], self._evidence.levels
        found = [self._in_series(points[block], numbers[block]) for block in self._blocks(len(points))]
        curves, in_source = map(np.vstack, zip(*found, strict=True))
        curves += levels.shares(points) @ self.trends
        coefficients = np.zeros((len(points), self.views[0].coefficients.shape[1]))
        for view, (anchors, weights) in zip(self.views, self._prepared, strict=True):
            warped = levels.warp(points, view.warp)
            curves += self._view_curves(view, anchors, weights, warped, in_source) / len(self.views)
            coefficients += view.hyper.between_sources(in_source) @ view.coefficients / len(self.views)
        return curves[mix_of_row] + self.space.expected(X, coefficients[mix_of_row]), shares

    def _in_series(self, points: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The effect of each row's series, and its share in each source."""
        tested, every = self._evidence.rows, np.arange(len(self.space.sources))
        unnamed, in_source = numbers == UNNAMED, (numbers[:, None] == every).astype(float)
        allowed = (numbers[:, None] == tested.sources) | unnamed[:, None]
        weights = series_weights(points, tested.points, allowed)
        in_source[unnamed] = weights[unnamed] @ (tested.sources[:, None] == every)
        return weights @ self.series, in_source

    def _view_curves(
        self, view: View, anchors: np.ndarray, weights: np.ndarray, points: np.ndarray, in_source: np.ndarray
    ) -> np.ndarray:
        """What one view's kernels add to each row's curve."""
        correlation = view.hyper.between_sources(in_source)
        by_source = np.arange(in_source.shape[1])[:, None] == self.anchor_sources
        curves = correlation @ (by_source @ weights[MEAN]) + in_source @ (by_source @ weights[SOURCE])
        flat, flat_anchors = level_off(points), level_off(anchors) / points.shape[1]
        if has_one_source := (in_source == 1).all():  # then every correlation is 1, which saves much work
            curves += flat @ (flat_anchors.T @ weights[LINEAR])
        blocks = self._blocks(len(points))
        # Single precision makes the kernels three times as fast, and errs by about 0.0001 MPa.
        distances = (
            distance_blocks(points / length, anchors / length, blocks[0].stop, np.float32)
            for length in view.hyper.lengths
        )
        for block, r_smooth, r_rough in zip(blocks, *distances, strict=True):
            kernels = {SMOOTH: smooth(r_smooth), ROUGH: rough(r_rough)}
            if not has_one_source:
                kernels[LINEAR] = flat[block] @ flat_anchors.T
                factors = correlation[block][:, self.anchor_sources]
                kernels = {term: kernel * factors for term, kernel in kernels.items()}
            for term, kernel in kernels.items():
                curves[block] += kernel @ weights[term]
        return curves

    def _blocks(self, count: int) -> list[slice]:
        size = max(BLOCK_CELLS // len(self.anchors), 16)
        return [slice(start, start + size) for start in range(0, count, size)]

    def _numbers(self, X: np.ndarray, sources: np.ndarray | None) -> np.ndarray:
        return np.full(len(X), self.space.unnamed) if sources is None else self.space.number(sources)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.space, self.X, self.z, self.labels, self.sources)

    @cached_property
    def _posteriors(self) -> list[Posterior]:
        return [Posterior(self._evidence, view.warp, view.hyper) for view in self.views]

    @cached_property
    def _prepared(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each view, its warped anchors, and each term's weight on them at each knot."""
        prepared = []
        for view in self.views:
            by_age = view.hyper.by_age(self.space.ages.knots)
            weights = [
                view.dual @ (lasting + changing * by_age) for lasting, changing in view.hyper.variances.T
            ]
            prepared.append((self._evidence.levels.warp(self.anchors, view.warp), np.array(weights)))
        return prepared


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first of each distinct row, and which of those each row is. Comparing bytes is the quickest way."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    return np.unique(as_bytes, return_index=True, return_inverse=True)[1:]
