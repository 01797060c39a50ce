"""Testing one partition's choices on the mixes that its search never saw."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.evaluation.expansions import real_rows
from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.physics import physical_faults
from pozzolan.evaluation.verdict import WITH_SYNTHETIC, TrainedOn
from pozzolan.explain.importance import permutation_importance
from pozzolan.models.blend import predictor
from pozzolan.models.intervals import Intervals, Residuals
from pozzolan.models.knowledge_alone import as_expected, expected_bounds
from pozzolan.models.member import Member
from pozzolan.models.model import Model
from pozzolan.models.possible import ceiling_of
from pozzolan.scoring.metrics import baseline
from pozzolan.search.selection import BLEND


@dataclass(frozen=True, eq=False)
class OuterFold:
    """`predicted` is the winner's, trained as the inner folds chose. `by_name` is trained on real rows."""

    rows: np.ndarray
    members: dict[str, Member]
    predicted: np.ndarray
    by_name: dict[str, np.ndarray]
    by_training_rows: dict[TrainedOn, np.ndarray]
    baseline: np.ndarray
    distances: np.ndarray
    flagged: np.ndarray
    faults: dict[str, dict[str, float]]
    importance: np.ndarray
    calibration: Residuals | None
    bounds: tuple[np.ndarray, np.ndarray] | None


def start_outer_fold(
    fitter: Fitter, trained_on: TrainedOn, synthetic: Dataset | None, confidence_level: float
) -> Callable[[], OuterFold]:
    partition, selection, data = fitter.partition, fitter.selection, fitter.problem.data
    train, test = data.take(partition.train), data.take(partition.test)
    classes = len(data.schema.target.classes or ())
    pending = {
        each: fitter.members(selection.weights(), real_rows(each, partition.train), synthetic)
        for each in (WITH_SYNTHETIC if synthetic else ())
    }
    pending["real"] = fitter.members(selection.candidates, partition.train)
    calibrating = fitter.calibration() if selection.searched and not classes else None

    def wait() -> OuterFold:
        members = pending["real"]()
        rivals = {
            name: predictor(members, selection.weights(name), test.sources) for name in (*members, BLEND)
        }
        winner = predictor(pending[trained_on](), selection.weights())
        by_training_rows = {
            each: predictor(fitted(), selection.weights(), test.sources)(test.X)
            for each, fitted in pending.items()
        }
        domain = fitter.problem.domain(partition.train)
        distances, _ = domain.nearest(test.X)
        calibration = calibrating() if calibrating else None
        predicted, bounds = by_training_rows[trained_on], None
        if calibration:
            intervals = Intervals.fit(calibration, domain.spacing, confidence_level, ceiling_of(train))
            bounds = intervals.around(predicted, distances)
        elif not len(train):
            bounds = expected_bounds(test, confidence_level)
        elif not classes:
            model = Model(train, pending[trained_on](), selection.weights(), domain, None)
            bounds = model.with_own_intervals(confidence_level).bounds(test.X, test.sources)
        return OuterFold(
            rows=partition.test,
            members=members,
            predicted=predicted,
            by_name={name: predict(test.X) for name, predict in rivals.items()},
            by_training_rows=by_training_rows,
            baseline=baseline(train.y, classes, len(test)) if len(train) else as_expected(test).y,
            distances=distances,
            flagged=domain.warn(data.schema, test.X, distances) != "",
            faults={
                name: physical_faults(predictor(members, selection.weights(name)), test) for name in rivals
            },
            importance=permutation_importance(winner, test),
            calibration=calibration,
            bounds=bounds,
        )

    return wait
