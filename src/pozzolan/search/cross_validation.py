"""Scoring one trial on a partition's inner folds, and stopping it early when it is hopeless."""

import time
from statistics import fmean
from typing import Any

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.models.families import FAMILIES
from pozzolan.models.family import SIZE
from pozzolan.models.member import Member
from pozzolan.scoring.metrics import loss, loss_among, score
from pozzolan.search.problem import Problem
from pozzolan.search.trial import Attempt, Outcome

# A trial stops when it trails the best one by more than this on the folds run so far.
PRUNING_MARGINS = (1.06, 1.03, 1.02, 1.01)


def cross_validate(problem: Problem, attempt: Attempt) -> Outcome:
    FAMILIES[attempt.family].library.require()  # importing it must not count as the trial's time
    started = time.perf_counter()
    family, data = FAMILIES[attempt.family], problem.data
    sizes = [attempt.params[SIZE]] if SIZE in attempt.params else list(family.sizes)
    fold_count = len(problem.partition(attempt.partition).inner)

    def settings(size: int) -> dict[str, Any]:
        return {**attempt.params, SIZE: sizes[size]} if sizes else attempt.params

    def predict(member: Member, rows: Dataset) -> list[np.ndarray]:
        return (
            family.predict_sizes(member, rows.X, sizes) if sizes else [member.predict(rows.X, rows.sources)]
        )

    held_rows, predictions, training_losses = [], [], []
    for training, held in problem.inner_folds(attempt.partition):
        member = problem.fit(family.name, training, settings(-1))
        held_rows.append(held)
        predictions.append(predict(member, data.take(held)))
        if attempt.measures_gap:
            training_losses.append([loss(training.data.y, each) for each in predict(member, training.data)])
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
            fold_losses=tuple(map(loss_among, folds)),
            folds=tuple(folds),
        )
        if len(folds) < fold_count and (reason := _reason_to_stop(attempt, outcome, fold_count)):
            return outcome.replace(reason=reason)
        if len(folds) > 1:
            sizes = sizes[: best + 2]  # those far past the best are not worth growing again
    return outcome.replace(
        state="complete",
        scores=score(data.y[rows], by_size[best]),
        gap=losses[best] - fmean(each[best] for each in training_losses) if training_losses else None,
        loss_by_size=dict(zip(sizes, losses, strict=False)),
        predicted=by_size[best][np.argsort(rows)],
    )


def _reason_to_stop(attempt: Attempt, outcome: Outcome, fold_count: int) -> str:
    done = len(outcome.fold_losses)
    if outcome.seconds / done * fold_count > attempt.seconds:
        return "too slow for the budget"
    if attempt.losses_to_beat:
        margin = PRUNING_MARGINS[min(done, len(PRUNING_MARGINS)) - 1]
        if sum(outcome.fold_losses) > margin * sum(attempt.losses_to_beat[:done]):
            return "behind the best trial"
    return ""
