"""What a version must show on its held-out mixes to go into Production. Each gives a reason, or None."""

import pandas as pd

from pozzolan.assess.bootstrap import compare
from pozzolan.assess.held_out import HeldOut
from pozzolan.assess.metrics import loss_label

MIN_COMMON_MIXES = 5


def fails_against_baseline(new: HeldOut) -> str | None:
    difference = compare(new.measured, new.predicted, new.baseline, new.mixes)
    if difference.clearly_better:
        return None
    loss = loss_label(new.predicted)
    return f"it is not clearly better than predicting {new.baseline_name}: {loss} differs by {difference}"


def fails_against_production(new: HeldOut, production: HeldOut) -> str | None:
    kinds = [(each.target.unit, each.target.classes) for each in (new, production)]
    common = _keys(new).merge(_keys(production), on=["mix", "measured", "repeat"])
    if kinds[0] != kinds[1] or common["mix"].nunique() < MIN_COMMON_MIXES:
        return (
            "it cannot be compared with the Production version: they have different targets, or held out "
            f"fewer than {MIN_COMMON_MIXES} of the same tested mixes"
        )
    ours, theirs = common["index_x"].to_numpy(), common["index_y"].to_numpy()
    difference = compare(
        new.measured[ours], new.predicted[ours], production.predicted[theirs], new.mixes[ours]
    )
    if not difference.clearly_worse:
        return None
    return (
        f"it is clearly worse than the Production version: {loss_label(new.predicted)} differs by "
        f"{difference} on the {common['mix'].nunique()} mixes that both held out"
    )


def _keys(held_out: HeldOut) -> pd.DataFrame:
    """A test is known by its mix and its result, wherever it has moved to in the table."""
    keys = pd.DataFrame({"mix": held_out.mixes, "measured": held_out.measured.astype(float).round(6)})
    return keys.assign(repeat=keys.groupby(["mix", "measured"]).cumcount()).reset_index()
