"""Whether a column tells more of the target than anything known before casting could.

The answer is only ever used to leave a column out, which cannot flatter a score. The thresholds are
judgements, tried on simulated loads, soundings and classes and on public tables.
"""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.data.columns.meaning import MATERIALS
from pozzolan.data.compiling.patterns import (
    MOST,
    amounts_in,
    group_rows,
    numbers_in,
    share_varying,
)
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import BINDERS, CONDITIONS, Role

FEWEST_ROWS = 8
FEWEST_RECIPES = 20  # in a shorter series, anything that was varied follows the target
BY_CHANCE = 2.5  # standard errors of a correlation
SLIGHT = 0.15  # a correlation that could cut the error by only 1%
RARE = 0.1  # of the rows: what so few have cannot lower the error by much
MOST_ROWS = 5000  # are enough to judge by, and keep a long table quick


class TargetTests:
    """Rows share a number in `recipes` if their amounts agree, and in `tests` if their conditions do too."""

    def __init__(self, sheet: Sheet, y: np.ndarray, recipes: np.ndarray, tests: np.ndarray) -> None:
        self.sheet, self.y, self.recipes, self.tests = sheet, y, recipes, tests
        self.sample = np.arange(len(y))[:: len(y) // MOST_ROWS + 1]

    def gives_away(self, name: str, is_dose: bool) -> bool:
        """Whether the column follows the target closely, and beyond what the recipe explains."""
        given = numbers_in(self.sheet, name)
        values = np.where(given == 0, np.nan, given)
        if len(np.unique(self.recipes[np.isfinite(values)])) < FEWEST_RECIPES:
            return False
        closeness = abs(self.correlation(values))
        # An ingredient may rule the result. Its zeros carry on the trend, unlike those of untested rows.
        if is_dose and not abs(self.correlation(given)) < 0.75 * closeness:
            return closeness > 0.97 and self._share_explained(name, values) > 0.4
        closeness = np.fmax(closeness, abs(self.correlation(np.where(self._at_usual_age, values, np.nan))))
        # The target per kilogram of cement follows it only loosely, until it is multiplied back.
        for mass in (self._total(Role.CEMENT), self._total(*BINDERS), self._total(Role.WATER)):
            if any(self.correlation(mass * each) > 0.99 for each in (values, 1 / values)):
                return True
        share = max(self._share_explained(name, each) for each in (values, 1 / values))
        return share > (0.4 if closeness > 0.8 else 0.7)

    def may_follow(self, name: str, is_dose: bool) -> bool:
        """Whether the column follows the target, however loosely, in the way that an outcome would.

        An outcome moves with both parts of the target: what the recipe explains, and what it leaves. An
        ingredient that is tied to the recipe moves with the first alone, and a free one with the second.
        """
        given = numbers_in(self.sheet, name)
        if np.mean(np.nan_to_num(given) != 0) < RARE:
            return False
        for values in (given, np.where(given == 0, np.nan, given)):  # a zero may stand for "not tested"
            rows = self.sample[np.isfinite(values[self.sample])]
            if (left := self._unexplained(name, values, rows)) is None:
                continue
            x, y, (x_left, y_left) = values[rows], self.y[rows], left.T
            from_recipe = y - y_left - (x - x_left) * (x_left @ y_left) / (x_left @ x_left)
            # The ages of a mix that share a value are one piece of evidence.
            parts = pd.DataFrame(np.column_stack([x, y, from_recipe, left]))
            parts = parts.groupby([self.recipes[rows], x]).mean()
            overall, fitted, beyond = parts.corr().to_numpy()[[0, 0, 3], [1, 2, 4]]
            by_chance = max(BY_CHANCE / np.sqrt(len(parts)), SLIGHT)
            # A small table cannot show the second part, so there it is enough to follow the whole.
            if abs(beyond) > by_chance or abs(overall) > by_chance > SLIGHT:
                is_in_step = fitted * np.sign(beyond) > by_chance / 2
                if is_in_step or not is_dose:
                    return True
        return False

    def is_class_reached(self, name: str) -> bool:
        """Whether the labels are bands of the target, or name strengths that follow it as no design could."""
        if self.sheet.meanings[name].role or self.sheet.meanings[name].has("property", "ratio", *MATERIALS):
            return False
        labels = pd.Series(self.sheet.labels(name)).replace("", None)
        levels = labels.nunique()
        is_rare_ingredient = (labels == "0").mean() > MOST
        if levels < 2 or is_rare_ingredient or share_varying(labels.to_numpy(), self.tests) > MOST:
            return False
        named = labels.map({text: _first_number(text) for text in labels.dropna().unique()}).to_numpy(float)
        if levels >= 4 and np.isfinite(named).any():
            is_on_scale = 0.5 * np.median(self.y) < np.nanmedian(named) < 1.5 * np.median(self.y)
            if is_on_scale and self.correlation(named) > 0.5 and self._share_explained(name, named) > 0.3:
                return True
        # In the order of the target, bands change label once each, and other labels all the time.
        in_order = labels.iloc[np.argsort(self.y, kind="stable")].dropna()
        changes = (in_order != in_order.shift()).sum() - levels
        by_chance = len(in_order) * (1 - (in_order.value_counts(normalize=True) ** 2).sum()) - levels
        if len(np.unique(self.recipes[labels.notna()])) < 4 * levels or changes >= 0.25 * by_chance:
            return False
        means = pd.Series(self.y).groupby(labels).transform("mean").to_numpy()
        return changes == 0 or self._share_explained(name, means) > 0.15

    def correlation(self, values: np.ndarray) -> float:
        """Spearman's, with the target."""
        both = pd.DataFrame({"x": values[self.sample], "y": self.y[self.sample]})
        return float(both.corr(method="spearman", min_periods=FEWEST_ROWS).iloc[0, 1])

    def _share_explained(self, name: str, values: np.ndarray) -> float:
        """How much the column explains of what a straight-line fit to the recipe leaves unexplained."""
        left = self._unexplained(name, values, self.sample[np.isfinite(values[self.sample])])
        return 0 if left is None else float(np.corrcoef(left.T)[0, 1] ** 2)

    def _unexplained(self, name: str, values: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
        """What that fit leaves of the column and of the target in these rows, if it leaves some of each."""
        known = np.column_stack([column for other, column in self._known.items() if other != name])[rows]
        known = np.where(np.isfinite(known), known, 0)
        if len(rows) - np.linalg.matrix_rank(known) < 4:
            return None
        pair = np.column_stack([values[rows], self.y[rows]])
        left = pair - known @ np.linalg.lstsq(known, pair)[0]
        return None if (left.std(axis=0) <= 1e-6 * np.abs(pair).max(axis=0)).any() else left

    def _total(self, *roles: Role) -> np.ndarray:
        names = (name for name in self.sheet.having(*roles) if name != self.sheet.target)
        return sum((np.nan_to_num(numbers_in(self.sheet, name)) for name in names), np.zeros(len(self.y)))

    @cached_property
    def _at_usual_age(self) -> np.ndarray:
        ages = pd.Series(group_rows(self.sheet, self.sheet.having(Role.AGE)))
        return ages.eq(ages.mode()[0]).to_numpy()

    @cached_property
    def _known(self) -> dict[str, np.ndarray]:
        """What is known before casting, with the two curves that strength is known to follow."""
        sheet = self.sheet
        known = {name: numbers_in(sheet, name) for name in (*amounts_in(sheet), *sheet.having(*CONDITIONS))}
        known.pop(sheet.target, None)
        binder, water, age = self._total(*BINDERS), self._total(Role.WATER), self._total(Role.AGE)
        with np.errstate(all="ignore"):
            return known | {"1": np.ones(len(self.y)), "binder/water": binder / water, "log age": np.log(age)}


def _first_number(text: str) -> float:
    found = re.search(r"\d+(?:\.\d+)?", text)
    return float(found[0]) if found else np.nan
