"""The forward test, and the model that follows a drifting level where that test allows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.held_out import HeldOut
from pozzolan.evaluation.record import Evaluation, Forward, stricter_test
from pozzolan.models.history import History
from pozzolan.models.intervals import Intervals, Residuals
from pozzolan.models.level import Level
from pozzolan.models.model import Model
from pozzolan.scoring.bootstrap import compare
from pozzolan.scoring.folds import Split
from pozzolan.scoring.forward import FORWARD, dated_batches
from pozzolan.scoring.metrics import score
from pozzolan.scoring.splittings import repeats_designs

_NO_ROWS = np.empty(0, dtype=int)


def level_of(data: Dataset) -> Level | None:
    """How the level moved, if the table has dates, repeats its designs and shows that it did."""
    history = History.of(data) if data.dates is not None else None
    return history.level if history and history.repeated.mean() > 0.5 and history.level.moves else None


def levelled(data: Dataset, level: Level) -> Dataset:
    """The rows as they would have been at the latest level, in an average season."""
    assert data.dates is not None
    return replace(data, y=data.y * np.exp(-level.at(data.dates)))


def predict_following(fitter: Fitter, split: Split) -> Callable[[], np.ndarray] | None:
    """The winner's answers for the held rows, if the training rows show a level for it to follow."""
    train, held = map(fitter.problem.data.take, split)
    if not (level := level_of(train)):
        return None
    wait = fitter.predictions((_NO_ROWS, split[1]), levelled(train, level))
    assert held.dates is not None
    season = np.exp(level.season(held.dates))
    return lambda: wait() * season


@dataclass(frozen=True)
class _Fold:
    split: Split
    static: Callable[[], np.ndarray]
    following: Callable[[], np.ndarray] | None


def follow_time(fitter: Fitter, evaluation: Evaluation, model: Model) -> tuple[Evaluation, Model]:
    """Adds the forward test. The model follows the level, unless that made it clearly worse in the test."""
    problem, data = fitter.problem, fitter.problem.data
    usable = [(np.intersect1d(fit, problem.plan.usable), held) for fit, held in FORWARD.splits(data, 0)]
    folds = [_Fold(split, fitter.predictions(split), predict_following(fitter, split)) for split in usable]
    level = level_of(model.data)
    if folds:
        rows = np.concatenate([fold.split[1] for fold in folds])
        y, batches = data.y[rows], dated_batches(data)[rows]
        static = np.concatenate([fold.static() for fold in folds])
        following = np.concatenate([(fold.following or fold.static)() for fold in folds])
        is_worse = compare(y, following, static, batches).clearly_worse
        level, predicted = (None, static) if is_worse else (level, following)
        distances = np.concatenate([problem.domain(fit).nearest(data.X[held])[0] for fit, held in usable])
        held_out = HeldOut(
            target=data.schema.target,
            rows=rows,
            mixes=batches,
            measured=y,
            predicted=predicted,
            baseline=np.concatenate([np.full(len(held), data.y[fit].mean()) for fit, held in usable]),
            flagged=np.zeros(len(rows), dtype=bool),
        )
        conformal = model.intervals if isinstance(model.intervals, Intervals) else None
        test = stricter_test(Residuals(y, predicted, distances, batches), conformal)
        forward = Forward(held_out=held_out, static=score(y, static), repeats_designs=repeats_designs(data))
        evaluation = evaluation.replace(stricter=evaluation.stricter | {FORWARD.name: test}, forward=forward)
    if level:
        members = fitter.members(model.weights, _NO_ROWS, levelled(model.data, level))()
        model = replace(model, members=members, level=level)
        assert model.data.dates is not None
        evaluation = evaluation.replace(level_change=float(np.expm1(-level.drift(model.data.dates).mean())))
        if evaluation.verdict:  # synthetic rows have no dates, and so no level
            evaluation = evaluation.replace(verdict=evaluation.verdict.replace(served="real"))
    return evaluation, model
