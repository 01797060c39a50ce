"""The tested mixes that a design may go by: of its kind, cured alike, and tested at a comparable age."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.units import convert
from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import CONDITIONS, Column, Role
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.limits import air_column
from pozzolan.mixdesign.request import USUAL_AIR, Span
from pozzolan.mixdesign.volume import ENOUGH_TO_FOLLOW, is_whole

COMPARABLE_AGE = 1.25  # as a ratio, so that 30 days count for 28, and 100 for 90
FEWEST_KIN = 3
FEWEST_CONCRETES = 0.2  # of the tested mixes. With fewer, the table is about mortars.
MOST_CODES = 4  # of a column that numbers its labels, such as supplier 1 and 2
ALIKE = 0.1  # of an input's tested range


def at_age(data: Dataset, days: float | None) -> Dataset:
    """A row for each mix and curing that was tested near that age, with its mean result there.

    Where under a quarter of the mixes were, results are interpolated between an earlier and a later test.
    """
    column = data.schema.age
    log_ratios, wanted = np.zeros(len(data)), 0.0
    if column is not None and days is not None:
        wanted = convert(days, "days", data.schema.inputs[column].unit or "days")
        log_ratios = np.log(np.maximum(data.X[:, column], 1e-9) / wanted)
    others = pd.DataFrame(data.X).drop(columns=[] if column is None else column)
    series = others.groupby(list(others), dropna=False, sort=False).ngroup()
    tests = pd.DataFrame({"series": series, "gap": log_ratios, "y": data.y, "row": np.arange(len(data))})
    tests = tests.groupby(["series", "gap"], as_index=False).agg(y=("y", "mean"), row=("row", "first"))
    tests = tests.sort_values("gap", key=abs, kind="stable")
    near = tests[tests["gap"].abs() <= np.log(COMPARABLE_AGE)].drop_duplicates("series")
    found = replace(data.take(near["row"].to_numpy()), y=near["y"].to_numpy())
    rest = tests[~tests["series"].isin(near["series"])]
    before, after = (rest[side].drop_duplicates("series") for side in (rest["gap"] < 0, rest["gap"] > 0))
    pairs = before.merge(after, on="series", suffixes=("", "_after"))
    if not len(near) + len(pairs):
        raise PozzolanError(f"No mix was tested near {days:g} days, or both before and after. See --age.")
    if 3 * len(near) >= len(pairs):
        return found
    y = pairs["y"] + (pairs["y_after"] - pairs["y"]) * pairs["gap"] / (pairs["gap"] - pairs["gap_after"])
    between = data.take(pairs["row"].to_numpy())
    between.X[:, column] = wanted
    return found.join(replace(between, y=y.to_numpy(), origins=between.origins + " (interpolated)"))


def candidates(data: Dataset, parts: Ingredients, limits: dict[int, Span]) -> tuple[Dataset, bool]:
    """The rows that agree with what the limits fix or leave out, and whether mortars were then set aside."""
    for i, span in limits.items():
        if i not in parts.positions and data.schema.inputs[i].categories:
            data = _narrowed(data, data.X[:, i] == span.low, 1)
        elif i in parts.positions and (span.high == 0 or span.low > 0):
            data = _narrowed(data, (data.X[:, i] > 0) == (span.low > 0), 1)
    is_concrete = parts.total(data.X, Role.COARSE_AGGREGATE) > 0
    if FEWEST_CONCRETES <= is_concrete.mean() < 1:
        return data.take(is_concrete), True
    return data, False


def filling(data: Dataset, parts: Ingredients) -> Dataset:
    """The rows that fill about a cubic metre, or all if those are too few to go by."""
    fills = is_whole(parts.volume(data.X) + USUAL_AIR / 100)
    return data.take(fills) if fills.mean() >= ENOUGH_TO_FOLLOW else data


def usual_row(data: Dataset, parts: Ingredients, held: list[int], limits: dict[int, Span]) -> np.ndarray:
    """A row with the commonest combination of the `held` inputs, which may only make sense together.

    It is sought among the rows that best keep the limits, fill a cubic metre, and have no stray blanks.
    """
    rows = pd.DataFrame(data.X)
    met = sum((rows[i].between(*span) * 1 for i, span in limits.items()), pd.Series(0, rows.index))
    rows = pd.DataFrame(filling(data.take((met == met.max()).to_numpy()), parts).X)
    is_blank = rows[held].isna()
    strays = is_blank.loc[:, is_blank.mean() < 0.5].sum(axis=1)
    rows = rows[strays == strays.min()]
    combinations = pd.Series([row.tobytes() for row in rows[held].to_numpy()])
    return rows.to_numpy()[combinations.map(combinations.value_counts()).argmax()]


def kindred(
    data: Dataset, parts: Ingredients, low: np.ndarray, high: np.ndarray, settled: list[int], tied: list[int]
) -> Dataset:
    """The rows that are like a mix whose `settled` inputs lie from `low` to `high`.

    They share its curing, specimen and air as nearly as any do. Where enough rows are left, they also share
    its labels, such as the supplier, and the inputs that are `tied` to the masses.
    """
    inputs, ranges = data.schema.inputs, pd.DataFrame(data.X).agg(["min", "max"]).diff().iloc[1].fillna(0)
    labels = [i for i in settled if _is_label(inputs[i], data.X[:, i])]
    conditions = [i for i in settled if inputs[i].role in CONDITIONS or i == air_column(data.schema)]
    # A label with few values, such as mortar or concrete, says more than one with many.
    labels.sort(key=lambda i: len(np.unique(data.X[:, i])))
    for i in dict.fromkeys([*conditions, *labels, *tied]):
        values = data.X[:, i]
        gaps = np.nan_to_num(abs(values - values.clip(low[i], high[i])), nan=np.inf, posinf=np.inf)
        gaps[np.isnan(values) & np.isnan(low[i])] = 0
        alike = gaps == 0 if i in labels else gaps <= gaps.min() + ALIKE * ranges[i]
        data = _narrowed(data, alike, 1 if i in conditions else FEWEST_KIN)
    # An amount that was not reported is no precedent for leaving it out.
    return _narrowed(data, ~np.isnan(data.X[:, parts.positions]).any(axis=1), FEWEST_KIN)


def _narrowed(data: Dataset, rows: np.ndarray, fewest: int) -> Dataset:
    return data.take(rows) if rows.sum() >= fewest else data


def _is_label(column: Column, values: np.ndarray) -> bool:
    codes = np.unique(values[~np.isnan(values)])
    is_numbered = not column.role and not column.unit and len(codes) <= MOST_CODES and not (codes % 1).any()
    return bool(column.categories) or is_numbered
