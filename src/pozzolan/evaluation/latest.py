"""The gates for a table that runs through time, which go by how a version does on later results."""

from dataclasses import dataclass

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import conform
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.matching.trained_rows import find_trained
from pozzolan.data.reading import from_frame
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.forward import predict_following
from pozzolan.evaluation.gates import fails_against_baseline
from pozzolan.evaluation.pairing import in_unit
from pozzolan.evaluation.record import Evaluation
from pozzolan.models.model import Model
from pozzolan.scoring.bootstrap import compare
from pozzolan.scoring.forward import dated_batches
from pozzolan.scoring.metrics import loss, loss_label
from pozzolan.scoring.splittings import repeats_designs
from pozzolan.wording import number

# Batches. The comparison is on few enough that the challenger has learned of a recent shift from the others,
# and on enough that a fall of a tenth shows clearly.
FEWEST_LATEST, MOST_LATEST = 8, 15
# A promotion starts monitoring afresh, so one that nobody looks at must gain this share of the error.
WORTHWHILE = 0.05


def fails_on_its_own(evaluation: Evaluation) -> str | None:
    """A plant's version must beat the mean on later months, and any other on unseen mixes."""
    if not (forward := evaluation.forward):
        return fails_against_baseline(evaluation.held_out)
    later = forward.held_out
    failure = fails_against_baseline(later)
    if forward.repeats_designs:
        return failure and f"on later months {failure}"
    # A laboratory's later mixes may be few, and of another kind, so they only must not go clearly wrong.
    if compare(later.measured, later.predicted, later.baseline, later.mixes).clearly_worse:
        return f"on later months {failure}"
    return fails_against_baseline(evaluation.held_out)


@dataclass(frozen=True, eq=False)
class Latest:
    """The `rows` of a challenger's table that were cast last, and the champion's predictions of them."""

    rows: np.ndarray
    batches: np.ndarray
    champion: np.ndarray

    def failure(self, fitter: Fitter, follows_level: bool, automatic: bool) -> str | None:
        """The challenger's settings are fitted again without these rows, so that neither has seen them."""
        data, count = fitter.problem.data, len(np.unique(self.batches))
        if count < FEWEST_LATEST:
            too_few = (
                f"only {count} batches are new to the Production version, and comparing needs {FEWEST_LATEST}"
            )
            return too_few if automatic else None
        split = np.setdiff1d(fitter.problem.plan.usable, self.rows), self.rows
        wait = (predict_following(fitter, split) if follows_level else None) or fitter.predictions(split)
        y, challenger = data.y[self.rows], wait()
        difference = compare(y, challenger, self.champion, self.batches)
        ours, theirs = loss(y, challenger), loss(y, self.champion)
        standard_error = (difference.high - difference.low) / 4
        is_better = theirs - ours > max(WORTHWHILE * theirs, standard_error)
        if is_better or not (automatic or difference.clearly_worse):
            return None
        how = "clearly worse" if difference.clearly_worse else "not clearly better"
        return (
            f"it is {how} than the Production version on the latest {count} batches, which neither saw: "
            f"its {loss_label(challenger)} is {number(ours)} against {number(theirs)}"
        )


def find_latest(data: Dataset, champion: Model) -> Latest | None:
    """None unless this is a plant's dated log, with batches that were cast after the champion's."""
    if data.dates is None or data.schema.target.classes or not repeats_designs(data):
        return None
    units = {column.name: column.unit for column in data.schema.inputs if column.unit}
    try:
        table = name_columns(from_frame(data.to_frame()), champion.schema, units=units)
        X = conform(table, champion.schema, champion.precedent)[0]
    except PozzolanError:  # it needs a column that this table lacks
        return None
    unit, their_unit = data.schema.target.unit, champion.schema.target.unit
    batches = dated_batches(data)
    is_trained = find_trained(champion.data, X, in_unit(data.y, unit, their_unit), data.dates)
    is_new = (batches > batches[is_trained].max(initial=-1)) & np.isfinite(data.dates)
    if champion.data.dates is not None:
        is_new &= data.dates >= np.nanmax(champion.data.dates)
    new = np.unique(batches[is_new])
    if not len(new) or len(new) == batches.max() + 1 <= 2 * FEWEST_LATEST:
        return None
    rows = np.flatnonzero(np.isin(batches, new[-np.clip(len(new) // 3, FEWEST_LATEST, MOST_LATEST) :]))
    predicted = champion.estimate(X[rows]) * champion.season(data.dates[rows])
    return Latest(rows, batches[rows], in_unit(predicted, their_unit, unit))
