"""Whether borrowed rows help on the user's own mixes: chosen on inner folds, and measured on outer ones."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.models.families import FAMILIES
from pozzolan.record import Record
from pozzolan.scoring.bootstrap import Difference, compare
from pozzolan.scoring.folds import Split, splits
from pozzolan.scoring.metrics import loss
from pozzolan.search.problem import Problem
from pozzolan.search.selection import Candidate, Selection
from pozzolan.search.tuning import Tuning
from pozzolan.wording import number
from pozzolan.workers.local import Workers

FOLDS = 3  # few, because each is a fit on all the borrowed rows


class Borrowing(Record):
    """The loss on the user's held-out mixes with nothing borrowed, and the `difference` borrowing made.

    `is_used` says whether the served model borrows the `rows`.
    """

    rows: int
    loss_alone: float
    difference: Difference
    is_used: bool

    def sentence(self, unit: str | None) -> str:
        unit, change = f" {unit}" if unit else "", self.difference
        served = (
            "The served model trains on them too."
            if self.is_used
            else "They raised the error in cross-validation, so the served model leaves them out."
        )
        return (
            f"Every figure is for your own mixes. Their RMSE is {number(self.loss_alone)}{unit} alone, and "
            f"{number(self.loss_alone + change.value)}{unit} where each fold may borrow {self.rows:,} rows "
            f"from other tables. {served}"
        )


def choose_borrowing(problem: Problem, tuning: Tuning, workers: Workers) -> Tuning:
    """Lets each candidate borrow unless that raises its error on its own partition's inner folds."""
    if problem.borrowed is None:
        return tuning
    started = time.perf_counter()
    pending = [
        (each, {name: _helps(Fitter(problem, workers, each), name) for name in each.candidates})
        for each in tuning.selections
    ]
    selections = (_borrowing(each, {name: wait() for name, wait in helps.items()}) for each, helps in pending)
    return tuning.replace(
        selections=tuple(selections), seconds=tuning.seconds + time.perf_counter() - started
    )


def predict_alone(fitters: Sequence[Fitter]) -> Callable[[], np.ndarray]:
    """What each outer fold's winner predicts when it borrows nothing."""
    alone = [replace(each, selection=_borrowing(each.selection, {})) for each in fitters]
    pending = [each.predictions((each.partition.train, each.partition.test), is_final=True) for each in alone]
    return lambda: np.concatenate([wait() for wait in pending])


def judge_borrowing(served: Fitter, held_out: HeldOut, alone: np.ndarray) -> Borrowing:
    assert served.problem.borrowed
    return Borrowing(
        rows=len(served.problem.borrowed),
        loss_alone=loss(held_out.measured, alone),
        difference=compare(held_out.measured, held_out.predicted, alone, held_out.mixes),
        is_used=any(served.selection.candidates[name].borrows for name in served.selection.weights()),
    )


def _helps(fitter: Fitter, name: str) -> Callable[[], bool]:
    rows, candidate = fitter.partition.train, fitter.selection.candidates[name]
    folds: list[Split] = [
        (rows[fit], rows[held]) for fit, held in splits(fitter.partition.places[rows] % FOLDS)
    ]
    if len(folds) < 2:  # one mix cannot say, and each source has an effect of its own
        return lambda: True
    measured = fitter.problem.data.y[np.concatenate([held for _, held in folds])]
    efforts = FAMILIES[candidate.family].efforts
    quick = candidate.replace(settings=efforts[0]) if efforts else candidate

    def start(each: Candidate) -> Callable[[], float]:
        only = replace(fitter, selection=fitter.selection.replace(winner=name, candidates={name: each}))
        pending = [only.predictions(split) for split in folds]
        return lambda: loss(measured, np.concatenate([wait() for wait in pending]))

    alone, borrowing = start(quick), start(quick.replace(borrows=True))
    return lambda: borrowing() <= alone()


def _borrowing(selection: Selection, borrows: dict[str, bool]) -> Selection:
    candidates = selection.candidates.items()
    return selection.replace(
        candidates={name: each.replace(borrows=borrows.get(name, False)) for name, each in candidates}
    )
