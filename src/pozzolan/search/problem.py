"""What workers are given once, and the two things that they are asked to do with it."""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal

import numpy as np
from sklearn import config_context

from pozzolan.assess.metrics import Scores, loss, score
from pozzolan.data.dataset import Dataset
from pozzolan.data.folds import Partition, Plan
from pozzolan.learn.families import FAMILIES, SIZE
from pozzolan.learn.member import Member
from pozzolan.learn.training import Training
from pozzolan.record import Array, Record

# A trial stops when it trails the best one by more than this on the folds run so far.
PRUNING_MARGINS = (1.06, 1.03, 1.02, 1.01)


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    plan: Plan
    engineered: bool
    seed: int
    _prepared: dict[tuple[str, int], Training] = field(default_factory=dict, init=False, repr=False)

    def partition(self, name: str) -> Partition:
        return next(each for each in self.plan.partitions if each.name == name)

    def inner_folds(self, partition: str) -> Iterator[tuple[Training, np.ndarray]]:
        """Each inner fold's prepared training rows, and the rows that it predicts."""
        for fold, (fit, held) in enumerate(self.partition(partition).inner):
            if (partition, fold) not in self._prepared:
                self._prepared[partition, fold] = Training.prepare(self.data.take(fit), self.engineered)
            yield self._prepared[partition, fold], held


class Attempt(Record):
    """One trial to run. It is pruned against `losses_to_beat`, or if it would outlast `seconds`."""

    partition: str
    family: str
    params: dict[str, Any]
    losses_to_beat: tuple[float, ...] = ()
    measures_gap: bool = False
    seconds: float = float("inf")


class Outcome(Record):
    """`settings` are the trial's parameters with the ensemble size that scored best.

    `gap` is the validation loss minus the training loss. `predicted` is out of fold, in the order of the
    partition's training rows.
    """

    state: Literal["complete", "pruned", "failed"]
    seconds: float = 0
    reason: str = ""
    settings: dict[str, Any] = {}
    fold_losses: tuple[float, ...] = ()
    folds: tuple[Scores, ...] = ()
    scores: Scores = {}
    gap: float | None = None
    loss_by_size: dict[int, float] = {}
    predicted: Array | None = None

    @property
    def loss(self) -> float:
        return next(iter(self.scores.values()), float("inf"))


def cross_validate(problem: Problem, attempt: Attempt) -> Outcome:
    started = time.perf_counter()
    family, data = FAMILIES[attempt.family], problem.data
    sizes = [attempt.params[SIZE]] if SIZE in attempt.params else list(family.sizes)
    fold_count = len(problem.partition(attempt.partition).inner)

    def settings(size: int) -> dict[str, Any]:
        return {**attempt.params, SIZE: sizes[size]} if sizes else attempt.params

    def predict(member: Member, X: np.ndarray) -> list[np.ndarray]:
        return family.predict_sizes(member, X, sizes) if sizes else [member.predict(X)]

    held_rows, predictions, training_losses = [], [], []
    for training, held in problem.inner_folds(attempt.partition):
        with _fitting():
            member = family.fit(training, settings(-1), problem.seed)
        held_rows.append(held)
        predictions.append(predict(member, data.X[held]))
        if attempt.measures_gap:
            training_losses.append([loss(training.data.y, each) for each in predict(member, training.data.X)])
        rows = np.concatenate(held_rows)
        by_size = [np.concatenate(folds) for folds in zip(*predictions, strict=False)]
        losses = [loss(data.y[rows], each) for each in by_size]
        best = len(losses) - 1 if family.final_size else int(np.argmin(losses))
        if not np.isfinite(losses[best]):
            raise ValueError("the learner predicted values that are not finite")
        folds = [score(data.y[part], each[best]) for part, each in zip(held_rows, predictions, strict=True)]
        outcome = Outcome(
            state="pruned",
            seconds=time.perf_counter() - started,
            settings=settings(best),
            fold_losses=tuple(next(iter(scores.values())) for scores in folds),
            folds=tuple(folds),
        )
        if len(folds) < fold_count and (reason := _reason_to_stop(attempt, outcome, fold_count)):
            return outcome.model_copy(update={"reason": reason})
        if len(folds) > 1:
            sizes = sizes[: best + 2]  # those far past the best are not worth growing again
    finished = {
        "state": "complete",
        "scores": score(data.y[rows], by_size[best]),
        "gap": losses[best] - fmean(each[best] for each in training_losses) if training_losses else None,
        "loss_by_size": dict(zip(sizes, losses, strict=False)),
        "predicted": by_size[best][np.argsort(rows)],
    }
    return outcome.model_copy(update=finished)


def _reason_to_stop(attempt: Attempt, outcome: Outcome, fold_count: int) -> str:
    done = len(outcome.fold_losses)
    if outcome.seconds / done * fold_count > attempt.seconds:
        return "too slow for the budget"
    if attempt.losses_to_beat:
        margin = PRUNING_MARGINS[min(done, len(PRUNING_MARGINS)) - 1]
        if sum(outcome.fold_losses) > margin * sum(attempt.losses_to_beat[:done]):
            return "behind the best trial"
    return ""


@dataclass(frozen=True, eq=False)
class Fit:
    """A learner to fit on real `rows` and `extra` synthetic ones. With `predicts`, only answers return."""

    family: str
    settings: dict[str, Any]
    rows: np.ndarray
    extra: Dataset | None = None
    predicts: np.ndarray | None = None


def run_fit(problem: Problem, fit: Fit) -> Member | np.ndarray:
    data = problem.data.take(fit.rows)
    training = Training.prepare(data if fit.extra is None else data.join(fit.extra), problem.engineered)
    with _fitting():
        member = FAMILIES[fit.family].fit(training, fit.settings, problem.seed)
    return member if fit.predicts is None else member.predict(fit.predicts)


@contextmanager
def _fitting() -> Iterator[None]:
    """Without warnings, which a poor score repeats, or checks of settings, which cost as much as a tree."""
    with warnings.catch_warnings(action="ignore"), config_context(skip_parameter_validation=True):
        yield
