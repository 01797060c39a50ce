"""A model's predictions for the mixes that it never saw, and the gates that they must pass."""

import numpy as np
import pandas as pd

from pozzolan.assess.bootstrap import compare
from pozzolan.data.schema import Target
from pozzolan.record import Array, Record

MIN_COMMON_MIXES = 5


class HeldOut(Record):
    """`rows` are positions in the compiled table. `baseline` is what ignoring the mix would predict."""

    target: Target
    rows: Array
    mixes: Array
    measured: Array
    predicted: Array
    baseline: Array
    flagged: Array
    lower: Array | None = None
    upper: Array | None = None

    def to_frame(self) -> pd.DataFrame:
        if self.target.classes:
            labels = np.array(self.target.classes)
            measured, predicted = labels[self.measured], labels[self.predicted.argmax(axis=1)]
            rest = {"probability": self.predicted.max(axis=1)}
            return pd.DataFrame({"measured": measured, "predicted": predicted, **rest})
        return pd.DataFrame(
            {name: getattr(self, name) for name in ("measured", "predicted", "lower", "upper")}
        )


def fails_against_baseline(new: HeldOut) -> str | None:
    difference = compare(new.measured, new.predicted, new.baseline, new.mixes)
    if difference.clearly_better:
        return None
    rival = "the share of each class" if new.target.classes else "the mean"
    return f"it is not clearly better than predicting {rival}: {_loss_name(new)} differs by {difference}"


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
        f"it is clearly worse than the Production version: {_loss_name(new)} differs by {difference} "
        f"on the {common['mix'].nunique()} mixes that both held out"
    )


def _keys(held_out: HeldOut) -> pd.DataFrame:
    """A test is known by its mix and its result, wherever it has moved to in the table."""
    keys = pd.DataFrame({"mix": held_out.mixes, "measured": held_out.measured.astype(float).round(6)})
    return keys.assign(repeat=keys.groupby(["mix", "measured"]).cumcount()).reset_index()


def _loss_name(held_out: HeldOut) -> str:
    return "log loss" if held_out.target.classes else "RMSE"
