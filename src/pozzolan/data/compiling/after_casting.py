"""Finding the columns that could only be known after casting, though no word in their headers says so.

The target is used only to leave a column out, which cannot flatter a score.
"""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.data.compiling.patterns import (
    FEW_LEVELS,
    MOST,
    amounts_in,
    counts_specimens,
    group_rows,
    has_recipe,
    looks_chosen,
    numbers_in,
    share_varying,
    unnumbered,
)
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.derived import find_formula
from pozzolan.data.doubts import Question
from pozzolan.data.meaning import MATERIALS
from pozzolan.data.schema import BINDERS, CONDITIONS, INGREDIENTS, Column, Role, Schema, Target
from pozzolan.data.units import convert, quantity
from pozzolan.data.values import mostly_text
from pozzolan.data.vocabulary import names_amount

COUNTS = "counts 1, 2, 3 and starts again, as specimens' numbers do"
GIVES_AWAY = "all but gives the target away"
MEASURED = "has ever new values, as a measurement or a serial number has"
AMONG_RESULTS = "stands among the results"
SUSPICIONS = (AMONG_RESULTS, COUNTS, GIVES_AWAY, MEASURED)
KNOWN_BEFORE = Question(
    "Is {} known before the concrete is cast? The values suggest not, so it is left out. If it is:", "--input"
)

# A cubic metre of ordinary concrete weighs between these, in kg.
LIGHTEST, HEAVIEST = 2100, 2800
FEWEST_ROWS = 8
FEWEST_RECIPES = 20  # in a shorter series, anything that was varied follows the target
MOST_ROWS = 5000  # are enough to judge by, and keep a long table quick


def known_after_casting(sheet: Sheet, y: np.ndarray, names: Iterable[str]) -> dict[str, str]:
    """Those of the named columns that look like outcomes or serial numbers, each with the reason."""
    if len(y) < FEWEST_ROWS:
        return {}
    evidence = _Evidence(sheet, y)
    names = [name for name in names if sheet.meanings[name].role in (None, Role.CONDITION)]
    found = {name: reason for name in names if (reason := evidence.against(name))}
    # Results that were copied from papers repeat and are rounded, but they keep their company.
    for name in names:
        if name not in found and evidence.keeps_company(name, found):
            found[name] = AMONG_RESULTS
    return found


class _Evidence:
    """A table's recipes and results, against which each doubtful column is weighed."""

    def __init__(self, sheet: Sheet, y: np.ndarray) -> None:
        self.sheet, self.y, self.amounts = sheet, y, amounts_in(sheet)
        self.recipes = group_rows(sheet, self.amounts)
        self.tests = group_rows(sheet, self.amounts + sheet.having(*CONDITIONS))
        self.sample = np.arange(len(y))[:: len(y) // MOST_ROWS + 1]

    def against(self, name: str) -> str | None:
        """Why the column should be no input, if it should not."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if meaning.age and not meaning.role and self._is_among_results(name):
            return AMONG_RESULTS
        if not has_recipe(self.sheet):
            # Only its place, or being the target in another unit, tells a result from an input here.
            if len(self.sheet.meanings) <= 3 or looks_chosen(values, self.recipes):
                return None
            if self._correlation(values) > 0.995:
                return GIVES_AWAY
            return AMONG_RESULTS if not meaning.role and self._is_among_results(name) else None
        if mostly_text(self.sheet.cells[name]):
            return GIVES_AWAY if self._is_class_reached(name) else None
        is_described = meaning.role or meaning.has("property", "type", "ratio", "abbreviated", *MATERIALS)
        if not is_described and not meaning.unit and counts_specimens(values, self.tests):
            return COUNTS
        if looks_chosen(values, self.recipes):
            return GIVES_AWAY if self._is_class_reached(name) else None
        if quantity(meaning.unit) == "content" and self._has_room(name):
            return None
        recipes = len(np.unique(self.recipes[np.isfinite(values)]))
        follows_target = recipes >= FEWEST_RECIPES and abs(self._correlation(values)) > 0.8
        if follows_target and self._share_explained(name, values) > 0.4:
            reason = GIVES_AWAY
        elif meaning.has("instrument") or not (is_described or self._may_be_ingredient(name)):
            reason = MEASURED
        else:
            return None
        return None if self._is_derived(name) else reason

    def keeps_company(self, name: str, suspects: Iterable[str]) -> bool:
        """Whether an unexplained column of many values stands beside outcomes, or in a set with them."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if meaning.role or meaning.tags - {"unknown"} or len(np.unique(values[values > 0])) <= FEW_LEVELS:
            return False
        if not has_recipe(self.sheet) or quantity(meaning.unit) == "content" or self._may_be_ingredient(name):
            return False
        is_in_set = unnumbered(name) in map(unnumbered, suspects)
        return (is_in_set or self._is_among_results(name, suspects)) and not self._is_derived(name)

    def _may_be_ingredient(self, name: str) -> bool:
        """It is called a dosage, or some mixes have none, or it makes up the mass or is among the amounts."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if meaning.unit and quantity(meaning.unit) not in ("mass", "volume", "volume per volume", "share"):
            return False
        if np.mean(values == 0) > 0.1 or names_amount(name):
            return True
        if share_varying(values, self.recipes) > MOST or not self._has_room(name):
            return False
        order = list(self.sheet.meanings)
        # The recipe runs on to the age, except for a column that is new in nearly every row.
        is_ever_new = len(np.unique(values)) > MOST * len(values)
        end = max(map(order.index, self.amounts + ([] if is_ever_new else self.sheet.having(Role.AGE))))
        is_among = order.index(self.amounts[0]) < order.index(name) < end and not self._follows_result(name)
        is_bulk = meaning.unit != "%" and np.nanmedian(values) > 100
        return is_among or (is_bulk and self._mass < LIGHTEST and not self._has_both_aggregates)

    def _follows_result(self, name: str) -> bool:
        """Whether some result stands between the amounts and the column."""
        order = list(self.sheet.meanings)
        between = order[order.index(self.amounts[-1]) : order.index(name)]
        return not {self.sheet.target, *self.sheet.having(Role.RESULT)}.isdisjoint(between)

    def _is_among_results(self, name: str, suspects: Iterable[str] = ()) -> bool:
        """Whether the column stands between results, or after the last, with the inputs further left."""
        names, at = list(self.sheet.meanings), list(self.sheet.meanings).index(name)
        results = {self.sheet.target, *self.sheet.having(Role.RESULT), *suspects}
        inputs = set(names) - results - set(self.sheet.having(Role.IDENTIFIER, Role.SOURCE))
        is_enclosed = names[at - 1] in results and set(names[at + 1 : at + 2]) <= results
        return is_enclosed and len(inputs.intersection(names[:at])) > 1

    def _has_room(self, name: str) -> bool:
        """Whether a cubic metre could hold this much beside the known amounts. It cannot hold a density."""
        unit, typical = self.sheet.meanings[name].unit, float(np.nanmedian(numbers_in(self.sheet, name)))
        mass = convert(typical, unit, "kg/m3") if quantity(unit) == "content" else typical
        return mass < 1000 or (mass < LIGHTEST and self._mass + mass < HEAVIEST)

    @cached_property
    def _mass(self) -> float:
        """The typical sum of the amounts that are given per volume, in kg/m3."""
        meanings = ((name, self.sheet.meanings[name]) for name in self.sheet.having(*INGREDIENTS))
        masses = [
            convert(np.nan_to_num(numbers_in(self.sheet, name)), meaning.unit or "kg/m3", "kg/m3")
            for name, meaning in meanings
            if not meaning.unit or quantity(meaning.unit) == "content"
        ]
        return float(np.median(np.sum(masses, axis=0)))

    @property
    def _has_both_aggregates(self) -> bool:
        return all(map(self.sheet.having, (Role.FINE_AGGREGATE, Role.COARSE_AGGREGATE)))

    def _is_class_reached(self, name: str) -> bool:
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
            if is_on_scale and self._correlation(named) > 0.5 and self._share_explained(name, named) > 0.3:
                return True
        # In the order of the target, bands change label once each, and other labels all the time.
        in_order = labels.iloc[np.argsort(self.y, kind="stable")].dropna()
        changes = (in_order != in_order.shift()).sum() - levels
        by_chance = len(in_order) * (1 - (in_order.value_counts(normalize=True) ** 2).sum()) - levels
        if len(np.unique(self.recipes[labels.notna()])) < 4 * levels or changes >= 0.25 * by_chance:
            return False
        means = pd.Series(self.y).groupby(labels).transform("mean").to_numpy()
        return changes == 0 or self._share_explained(name, means) > 0.15

    def _correlation(self, values: np.ndarray) -> float:
        """Spearman's, with the target."""
        both = pd.DataFrame({"x": values[self.sample], "y": self.y[self.sample]})
        return float(both.corr(method="spearman", min_periods=FEWEST_ROWS).iloc[0, 1])

    def _share_explained(self, name: str, values: np.ndarray) -> float:
        """How much the column explains of what a straight-line fit to the recipe leaves unexplained."""
        rows = self.sample[np.isfinite(values[self.sample])]
        known = np.column_stack([column for other, column in self._known.items() if other != name])[rows]
        known = np.where(np.isfinite(known), known, 0)
        if len(rows) - np.linalg.matrix_rank(known) < 4:
            return 0
        pair = np.column_stack([values[rows], self.y[rows]])
        left = pair - known @ np.linalg.lstsq(known, pair)[0]
        if (left.std(axis=0) <= 1e-6 * np.abs(pair).max(axis=0)).any():
            return 0
        return float(np.corrcoef(left.T)[0, 1] ** 2)

    @cached_property
    def _known(self) -> dict[str, np.ndarray]:
        """What is known before casting, with the two curves that strength is known to follow."""
        sheet = self.sheet
        known = {name: numbers_in(sheet, name) for name in (*self.amounts, *sheet.having(*CONDITIONS))}
        known.pop(sheet.target, None)
        binder, water, age = (
            sum((np.nan_to_num(known[n]) for n in sheet.having(*roles) if n in known), np.zeros(len(self.y)))
            for roles in (BINDERS, [Role.WATER], [Role.AGE])
        )
        with np.errstate(all="ignore"):
            return known | {"1": np.ones(len(self.y)), "binder/water": binder / water, "log age": np.log(age)}

    def _is_derived(self, name: str) -> bool:
        names = [*self.amounts, *self.sheet.having(Role.AGE), *self.sheet.having(None)]
        # A ratio may be of properties, as a fibre's aspect ratio is, but not of other doubtful columns.
        names = [n for n in names if n not in (name, self.sheet.target) and self._is_given(n)] + [name]
        columns = tuple(Column(name=n, role=self.sheet.meanings[n].role) for n in names)
        X = np.column_stack([numbers_in(self.sheet, n)[self.sample] for n in names])
        schema = Schema(inputs=columns, target=Target(name=self.sheet.target))
        return find_formula(schema, X, len(names) - 1, range(len(names) - 1)) is not None

    def _is_given(self, name: str) -> bool:
        meaning = self.sheet.meanings[name]
        is_given = bool(meaning.role) or meaning.has("property", *MATERIALS) or meaning.is_unrecognised_mass
        return is_given and not mostly_text(self.sheet.cells[name])


def _first_number(text: str) -> float:
    found = re.search(r"\d+(?:\.\d+)?", text)
    return float(found[0]) if found else np.nan
