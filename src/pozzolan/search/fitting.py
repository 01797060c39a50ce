"""Fitting what a search chose. Every call starts its work and returns a function that waits for it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.folds import FOLDS, Partition, Split, deal, splits
from pozzolan.learn.blend import blend
from pozzolan.learn.domain import Domain
from pozzolan.learn.intervals import Residuals
from pozzolan.learn.member import Member
from pozzolan.search.problem import Fit, Problem, run_fit
from pozzolan.search.selection import Selection
from pozzolan.search.workers import Workers


@dataclass(frozen=True)
class Fitter:
    problem: Problem
    workers: Workers
    selection: Selection

    @property
    def partition(self) -> Partition:
        return self.problem.partition(self.selection.partition)

    def members(
        self, names: Iterable[str], rows: np.ndarray, extra: Dataset | None = None
    ) -> Callable[[], dict[str, Member]]:
        """The named candidates at their final size."""
        futures = {}
        for name in names:
            candidate = self.selection.candidates[name]
            fit = Fit(candidate.family, candidate.final_settings, rows, extra)
            futures[name] = self.workers.submit(run_fit, self.problem, fit)
        return lambda: {name: future.result() for name, future in futures.items()}

    def predictions(self, split: Split, extra: Dataset | None = None) -> Callable[[], np.ndarray]:
        """The winner's answers for the held rows of a split, at the size that it was searched with."""
        weights, futures = self.selection.weights(), []
        for name in weights:
            candidate = self.selection.candidates[name]
            fit = Fit(candidate.family, candidate.settings, split[0], extra, self.problem.data.X[split[1]])
            futures.append(self.workers.submit(run_fit, self.problem, fit))
        return lambda: blend([future.result() for future in futures], list(weights.values()))

    def calibration(self) -> Callable[[], Residuals]:
        """Errors on a fresh split of the training rows. Those of the folds that chose it run small."""
        rows = self.partition.train
        folds = deal(self.problem.data.take(rows), FOLDS, self.problem.seed + 1)
        return self.residuals([(rows[fit], rows[held]) for fit, held in splits(folds)])

    def residuals(self, folds: Sequence[Split]) -> Callable[[], Residuals]:
        pending = [self.predictions(split) for split in folds]
        return lambda: Residuals.pool(
            [
                residuals_of(self.problem.data, split, wait())
                for split, wait in zip(folds, pending, strict=True)
            ]
        )


def residuals_of(data: Dataset, split: Split, predicted: np.ndarray) -> Residuals:
    fit, held = split
    distances, _ = Domain.fit(data.take(fit)).nearest(data.X[held])
    return Residuals(data.y[held], predicted, distances, data.mixes[held])


def predictor(members: dict[str, Member], weights: dict[str, float]) -> Callable[[np.ndarray], np.ndarray]:
    return lambda X: blend([members[name].predict(X) for name in weights], list(weights.values()))
