"""What a column's values show about where they came from, whatever its header says.

People choose a few round levels and use them again. An instrument gives a new value each time, and repeats
one only by chance. The shares below are judgements, tried on the bundled and the public tables.
"""

import re

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import squeeze
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role

FEW_LEVELS = 12
TOO_FEW_TO_TELL = 5
MOST = 0.7


def amounts_in(sheet: Sheet) -> list[str]:
    return [name for name in sheet.having(*INGREDIENTS, Role.WATER_BINDER) if name != sheet.target]


def has_recipe(sheet: Sheet) -> bool:
    """Whether enough of the amounts are recognised to tell what else a column is not."""
    roles = {sheet.meanings[name].role for name in amounts_in(sheet)}
    main = {*BINDERS, Role.WATER, Role.WATER_BINDER} - {Role.SILICA_FUME}  # which is never the only binder
    return len(roles) > 1 and not roles.isdisjoint(main)


def group_rows(sheet: Sheet, names: list[str]) -> np.ndarray:
    """A number that rows share when they agree in these columns. With no column, each row has its own."""
    if not names:
        return np.arange(len(sheet.cells))
    return sheet.cells.groupby(names, dropna=False, sort=False).ngroup().to_numpy()


def numbers_in(sheet: Sheet, name: str) -> np.ndarray:
    """The column with NaN for any text."""
    return pd.to_numeric(sheet.cells[name], errors="coerce").to_numpy(dtype=float)


def unnumbered(name: str) -> str:
    """What the headers of a numbered or lettered set have in common."""
    return squeeze(re.sub(r"\d+|(?<=[\s_-])(?:[A-Fa-f]|I{1,3})\b", "", name))


def looks_chosen(values: np.ndarray, recipes: np.ndarray) -> bool:
    """Whether the values are levels that someone set, or the properties of a few materials."""
    levels, counts = _uses(values, recipes)
    if len(levels) <= TOO_FEW_TO_TELL or (len(levels) <= FEW_LEVELS and counts.mean() >= 2):
        return True
    steps = np.diff(levels)
    is_series = len(levels) <= FEW_LEVELS and np.allclose(steps, steps[0]) and levels[0] <= 10 * steps[0]
    return is_series or counts[_is_round(levels)].sum() > MOST * counts.sum() or is_reused(values, recipes)


def is_reused(values: np.ndarray, recipes: np.ndarray) -> bool:
    """Whether different recipes share values far more often than rounding would make them."""
    levels, counts = _uses(values, recipes)
    if len(levels) < 2 or counts.mean() < 2:
        return False
    steps = np.diff(levels)
    # The rounding shows in the commonest step between many levels, and in the common divisor of a few.
    step = pd.Series(steps.round(6)).mode()[0]
    if len(levels) <= FEW_LEVELS:
        step = np.gcd.reduce(np.round(1e4 * steps).astype(int)) / 1e4
    # Two rounded measurements are as likely to be one step apart as to be equal.
    neighbours = (counts[:-1] * counts[1:])[np.isclose(steps, step, rtol=0.15)].sum()
    return bool((counts * (counts - 1)).sum() > 3 * neighbours + TOO_FEW_TO_TELL)


def share_varying(values: np.ndarray, groups: np.ndarray) -> float:
    """The share of the rows that are in a group with more than one value."""
    return float((pd.Series(values).groupby(groups).transform("nunique") > 1).mean())


def changes_with_age(values: np.ndarray, recipes: np.ndarray, tests: np.ndarray) -> bool:
    """Whether a recipe has other values at each of its ages or conditions, as no ingredient has."""
    rows = pd.DataFrame({"value": values, "recipe": recipes, "test": tests})
    rows = rows[np.isfinite(values) & (values != 0)]
    retested = rows[rows.groupby("recipe")["test"].transform("nunique") > 1]
    is_new = retested.groupby(["recipe", "value"])["test"].transform("nunique") == 1
    return len(retested) >= max(FEW_LEVELS, (1 - MOST) * len(rows)) and bool(is_new.mean() > MOST)


def is_crossed(values: np.ndarray, groups: np.ndarray) -> bool:
    """Whether most groups were taken through the same few levels, as through 0, 50 and 150 cycles."""
    levels, counts = _uses(values, groups)
    is_shared = len(levels) > 0 and counts.mean() >= max(2, 0.5 * len(np.unique(groups)))
    is_round = len(levels) > 0 and counts.mean() >= 2 and counts[_is_round(levels)].sum() > 0.9 * counts.sum()
    return (is_shared or is_round) and share_varying(values, groups) > MOST


def counts_specimens(values: np.ndarray, groups: np.ndarray) -> bool:
    """Whether the values go 1, 2, 3 and start again, down the sheet or within each group."""
    if not len(values) or np.isnan(values).any() or values.min() != 1 or np.mean(values > 1) < 0.3:
        return False
    down_the_sheet = (values == 1) | (np.diff(values, prepend=0) == 1)
    within_groups = values == pd.Series(values).groupby(groups).rank(method="first")
    return bool(max(down_the_sheet.mean(), within_groups.mean()) > 0.9)


def _uses(values: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values other than 0, in order, and how many groups have each."""
    used = np.isfinite(values) & (values != 0)
    pairs = pd.DataFrame({"value": values[used], "group": groups[used]}).drop_duplicates()
    levels, counts = np.unique(pairs["value"].to_numpy(), return_counts=True)
    # One value far commoner than many others stands in for blanks, as a mean that was filled in does.
    is_filler = (len(levels) > FEW_LEVELS) & (counts > 0.25 * counts.sum())
    return levels[~is_filler], counts[~is_filler]


def _is_round(levels: np.ndarray) -> np.ndarray:
    """As 3, 0.5, 25 and 150 are, and 23 and 4.7 are not."""
    leading = np.abs(levels) / 10.0 ** np.floor(np.log10(np.abs(levels)))
    return np.isclose(4 * leading, np.round(4 * leading))
