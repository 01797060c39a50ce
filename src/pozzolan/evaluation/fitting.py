"""Fitting what a search chose. Every call starts its work and returns a function that waits for it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.models.blend import blend
from pozzolan.models.intervals import Residuals
from pozzolan.models.member import Member
from pozzolan.scoring.folds import Partition, Split, deal, splits
from pozzolan.search.problem import Problem
from pozzolan.search.selection import Selection
from pozzolan.workers.local import Workers


@dataclass(frozen=True, eq=False)
class Fit:
    """A learner to fit on real `rows` and `extra` synthetic ones. With `predicts`, only answers return."""

    family: str
    settings: dict[str, Any]
    rows: np.ndarray
    extra: Dataset | None = None
    predicts: Dataset | None = None
    borrows: bool = False


def run_fit(problem: Problem, fit: Fit) -> Member | np.ndarray:
    member = problem.fit(fit.family, problem.training(fit.rows, fit.extra, fit.borrows), fit.settings)
    return member if fit.predicts is None else member.predict(fit.predicts.X, fit.predicts.sources)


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
            fit = Fit(candidate.family, candidate.final_settings, rows, extra, borrows=candidate.borrows)
            futures[name] = self.workers.submit(run_fit, self.problem, fit)
        return lambda: {name: future.result() for name, future in futures.items()}

    def predictions(
        self, split: Split, extra: Dataset | None = None, is_final: bool = False
    ) -> Callable[[], np.ndarray]:
        """The winner's answers for the held rows of a split, at its final size or that of the search."""
        weights, futures = self.selection.weights(), []
        for name in weights:
            candidate = self.selection.candidates[name]
            settings = candidate.final_settings if is_final else candidate.settings
            fit = Fit(
                candidate.family,
                settings,
                split[0],
                extra,
                self.problem.data.take(split[1]),
                candidate.borrows,
            )
            futures.append(self.workers.submit(run_fit, self.problem, fit))
        return lambda: blend([future.result() for future in futures], list(weights.values()))

    def calibration(self) -> Callable[[], Residuals]:
        """Errors on a fresh split of the training rows. Those of the folds that chose it run small."""
        problem, rows = self.problem, self.partition.train
        folds = deal(
            problem.data.take(rows), len(self.partition.inner), problem.seed + 1, problem.groups[rows]
        )
        return self.residuals([(rows[fit], rows[held]) for fit, held in splits(folds)], problem.groups)

    def residuals(self, folds: Sequence[Split], groups: np.ndarray | None = None) -> Callable[[], Residuals]:
        """`groups` are the rows that err together, by default the mixes."""
        data, pending = self.problem.data, [self.predictions(split) for split in folds]
        together = data.mixes if groups is None else groups

        def of_fold(split: Split, wait: Callable[[], np.ndarray]) -> Residuals:
            fit, held = split
            distances, _ = self.problem.domain(fit).nearest(data.X[held])
            return Residuals(data.y[held], wait(), distances, together[held])

        return lambda: Residuals.pool(list(map(of_fold, folds, pending)))
