"""Whether a column that no word explains could belong to a recipe whose other amounts are recognised."""

from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.data.columns.derived import find_formula
from pozzolan.data.columns.meaning import MATERIALS
from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.columns.vocabulary import names_amount
from pozzolan.data.compiling.batches import volumes
from pozzolan.data.compiling.patterns import (
    FEW_LEVELS,
    MOST,
    amounts_in,
    group_rows,
    numbers_in,
    share_varying,
)
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.mixes.copies import three_figures
from pozzolan.data.schema import BINDERS, INGREDIENTS, Column, Role, Schema, Target

# A cubic metre of ordinary concrete weighs between these, in kg.
LIGHTEST, HEAVIEST = 2100, 2800


def is_dosed(sheet: Sheet, name: str) -> bool:
    """Whether the column is called a dosage, or some mixes have none of it."""
    return names_amount(name) or bool(np.mean(numbers_in(sheet, name) == 0) > 0.1)


class KnownRecipe:
    """A sheet's recognised amounts. Rows share a number in `groups` when these agree."""

    def __init__(self, sheet: Sheet, groups: np.ndarray) -> None:
        self.sheet, self.groups, self.amounts = sheet, groups, amounts_in(sheet)

    def may_be_ingredient(self, name: str) -> bool:
        """Whether it is dosed, or makes up the missing mass, or stands among the amounts."""
        meaning, values = self.sheet.meanings[name], numbers_in(self.sheet, name)
        if meaning.unit and quantity(meaning.unit) not in ("mass", "volume", "volume per volume", "share"):
            return False
        if is_dosed(self.sheet, name):
            return True
        if share_varying(values, self.groups) > MOST or not self.has_room(name):
            return False
        order = list(self.sheet.meanings)
        # The recipe runs on to the age, except for a column that is new in nearly every row.
        is_ever_new = len(np.unique(values)) > MOST * len(values)
        end = max(map(order.index, self.amounts + ([] if is_ever_new else self.sheet.having(Role.AGE))))
        is_among = order.index(self.amounts[0]) < order.index(name) < end and not self.follows_result(name)
        return is_among or self.makes_up_mass(name)

    def makes_up_mass(self, name: str) -> bool:
        """Whether it is a large amount, in a recipe that is too light and lacks its water, sand or stone."""
        is_bulk = self.sheet.meanings[name].unit != "%" and np.nanmedian(numbers_in(self.sheet, name)) > 100
        needed = ((Role.FINE_AGGREGATE,), (Role.COARSE_AGGREGATE,), (Role.WATER, Role.WATER_BINDER))
        is_whole = all(self.sheet.having(*roles) for roles in needed)
        return bool(is_bulk and self._mass < LIGHTEST and not is_whole)

    def is_weighed(self, name: str) -> bool:
        """Whether the values themselves show an ingredient, by its volume or its share of the binder."""
        if quantity(self.sheet.meanings[name].unit) not in (None, "mass", "content"):
            return False
        values = np.nan_to_num(numbers_in(self.sheet, name))
        return self.has_room(name) and (self._fills_volume(values) or self._is_share_of_binder(values))

    def _fills_volume(self, values: np.ndarray) -> bool:
        """Whether the other amounts give way to it, by as much as a real material would displace."""
        roles = [self.sheet.meanings[name].role for name in self._masses]
        litres = 1000 * volumes(roles, self._masses.to_numpy(float))
        both = pd.DataFrame({"mass": values, "litres": litres})
        # Studies differ in their totals, so it may show only within a series that keeps the same paste.
        series = group_rows(self.sheet, self.sheet.having(*BINDERS, Role.WATER, Role.WATER_BINDER))
        for offsets in (both, both - both.groupby(series).transform("mean")):
            if (offsets["mass"].abs() > 1e-6).sum() > FEW_LEVELS and offsets["litres"].std() > 1e-6:
                closeness = offsets.corr().iloc[0, 1]
                gravity = offsets["mass"].std() / offsets["litres"].std()
                if closeness < -0.7 and 0.5 < gravity < 10:
                    return True
        return False

    def _is_share_of_binder(self, values: np.ndarray) -> bool:
        """Whether it takes a few percentages of the binder, as an admixture does."""
        binder = self._masses.filter(self.sheet.having(*BINDERS)).sum(axis=1).to_numpy()
        used = (values > 0) & (binder > 0)
        shares = np.unique(three_figures(values[used] / binder[used]))
        return 0 < len(shares) <= len(np.unique(values[used])) / 2

    def has_room(self, name: str) -> bool:
        """Whether a cubic metre could hold this much beside the known amounts. It cannot hold a density."""
        unit, typical = self.sheet.meanings[name].unit, float(np.nanmedian(numbers_in(self.sheet, name)))
        mass = convert(typical, unit, "kg/m3") if quantity(unit) == "content" else typical
        return mass < 1000 or (mass < LIGHTEST and self._mass + mass < HEAVIEST)

    def is_derived(self, name: str) -> bool:
        names = [*self.amounts, *self.sheet.having(Role.AGE), *self.sheet.having(None)]
        # A ratio may be of properties, as a fibre's aspect ratio is, but not of other doubtful columns.
        names = [n for n in names if n not in (name, self.sheet.target) and self._is_given(n)] + [name]
        columns = tuple(Column(name=n, role=self.sheet.meanings[n].role) for n in names)
        X = np.column_stack([numbers_in(self.sheet, n) for n in names])
        schema = Schema(inputs=columns, target=Target(name=self.sheet.target))
        return find_formula(schema, X, len(names) - 1, range(len(names) - 1)) is not None

    def _is_given(self, name: str) -> bool:
        meaning = self.sheet.meanings[name]
        is_given = bool(meaning.role) or meaning.has("property", *MATERIALS) or meaning.is_unrecognised_mass
        return is_given and not mostly_text(self.sheet.cells[name])

    def follows_result(self, name: str) -> bool:
        """Whether some result stands between the amounts and the column."""
        order = list(self.sheet.meanings)
        between = order[order.index(self.amounts[-1]) : order.index(name)]
        return not {self.sheet.target, *self.sheet.having(Role.RESULT)}.isdisjoint(between)

    @cached_property
    def _masses(self) -> pd.DataFrame:
        """The amounts that are given per volume, in kg/m3."""
        meanings = ((name, self.sheet.meanings[name]) for name in self.sheet.having(*INGREDIENTS))
        masses = {
            name: convert(np.nan_to_num(numbers_in(self.sheet, name)), meaning.unit or "kg/m3", "kg/m3")
            for name, meaning in meanings
            if not meaning.unit or quantity(meaning.unit) == "content"
        }
        return pd.DataFrame(masses, index=range(len(self.groups)))

    @cached_property
    def _mass(self) -> float:
        return float(self._masses.sum(axis=1).median())
