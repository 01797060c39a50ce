"""What a version must show on its held-out mixes to go into Production. Each gives a reason, or None."""

from dataclasses import dataclass

import numpy as np

from pozzolan.evaluation.held_out import HeldOut
from pozzolan.scoring.bootstrap import compare
from pozzolan.scoring.metrics import loss, loss_label

MIN_COMMON_MIXES = 5  # fewer cannot show that one model is better than another
ROUNDING = 1e-6  # of the loss. The same fit on another processor differs by less.


@dataclass(frozen=True, eq=False)
class HeadToHead:
    """A new version's and the Production version's predictions of tests that neither was fitted on.

    `refitted` says that the Production version had to be fitted again without those tests.
    """

    measured: np.ndarray
    mixes: np.ndarray
    new: np.ndarray
    production: np.ndarray
    refitted: bool = False


def fails_against_baseline(new: HeldOut) -> str | None:
    """A model of a few mixes passes unjudged: it rests on general knowledge, and has wide intervals."""
    if (count := len(np.unique(new.mixes))) < MIN_COMMON_MIXES:
        too_few = f"it was tested on too few mixes to be judged: {count}, where {MIN_COMMON_MIXES} are needed"
        return None if new.rests_on_knowledge else too_few
    difference = compare(new.measured, new.predicted, new.baseline, new.mixes)
    if difference.clearly_better:
        return None
    label = loss_label(new.predicted)
    return f"it is not clearly better than predicting {new.baseline_name}: {label} differs by {difference}"


def fails_against_production(both: HeadToHead | None, strict: bool = False) -> str | None:
    """A version fails if it is clearly worse or, when `strict`, if it is worse at all."""
    if both is None or (count := len(np.unique(both.mixes))) < MIN_COMMON_MIXES:
        return (
            "it cannot be compared with the Production version: they have different targets, or fewer than "
            f"{MIN_COMMON_MIXES} of the mixes that it held out are in that version's table"
        )
    difference = compare(both.measured, both.new, both.production, both.mixes)
    is_worse = difference.value > ROUNDING * loss(both.measured, both.production)
    if not (is_worse and (strict or difference.clearly_worse)):
        return None
    how = "that it held out, with that version fitted again without them" if both.refitted else ""
    return (
        f"it is {'clearly ' * difference.clearly_worse}worse than the Production version: "
        f"{loss_label(both.new)} differs by {difference} on the {count} mixes {how or 'that both held out'}"
    )
