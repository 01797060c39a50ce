"""Testing one partition's choices on the mixes that its search never saw."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pozzolan.assess.importance import permutation_importance
from pozzolan.assess.metrics import baseline
from pozzolan.assess.physics import physical_faults
from pozzolan.assess.verdict import SYNTHETIC_DIETS, Diet
from pozzolan.data.dataset import Dataset
from pozzolan.learn.blend import predictor
from pozzolan.learn.intervals import Intervals, Residuals
from pozzolan.learn.member import Member
from pozzolan.search.selection import BLEND
from pozzolan.validate.expansions import real_rows
from pozzolan.validate.fitting import Fitter


@dataclass(frozen=True, eq=False)
class OuterFold:
    """`predicted` is the winner's, on the diet that the inner folds chose. `by_name` is on real rows."""

    rows: np.ndarray
    members: dict[str, Member]
    predicted: np.ndarray
    by_name: dict[str, np.ndarray]
    by_diet: dict[Diet, np.ndarray]
    baseline: np.ndarray
    distances: np.ndarray
    flagged: np.ndarray
    faults: dict[str, dict[str, float]]
    importance: np.ndarray
    calibration: Residuals | None
    intervals: Intervals | None


def start_outer_fold(
    fitter: Fitter, diet: Diet, synthetic: Dataset | None, confidence_level: float
) -> Callable[[], OuterFold]:
    partition, selection, data = fitter.partition, fitter.selection, fitter.problem.data
    train, test = data.take(partition.train), data.take(partition.test)
    classes = len(data.schema.target.classes or ())
    pending = {
        each: fitter.members(selection.weights(), real_rows(each, partition.train), synthetic)
        for each in (SYNTHETIC_DIETS if synthetic else ())
    }
    pending["real"] = fitter.members(selection.candidates, partition.train)
    calibrating = None if classes else fitter.calibration()

    def wait() -> OuterFold:
        members = pending["real"]()
        rivals = {name: predictor(members, selection.weights(name)) for name in (*members, BLEND)}
        winners = {each: predictor(fitted(), selection.weights()) for each, fitted in pending.items()}
        by_diet = {each: predict(test.X) for each, predict in winners.items()}
        domain = fitter.problem.domain(partition.train)
        distances, _ = domain.nearest(test.X)
        calibration = calibrating() if calibrating else None
        return OuterFold(
            rows=partition.test,
            members=members,
            predicted=by_diet[diet],
            by_name={name: predict(test.X) for name, predict in rivals.items()},
            by_diet=by_diet,
            baseline=baseline(train.y, classes, len(test)),
            distances=distances,
            flagged=domain.warn(data.schema, test.X, distances) != "",
            faults={name: physical_faults(predict, test) for name, predict in rivals.items()},
            importance=permutation_importance(winners[diet], test),
            calibration=calibration,
            intervals=Intervals.fit(calibration, domain.spacing, confidence_level) if calibration else None,
        )

    return wait
