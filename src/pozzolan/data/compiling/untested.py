"""The rows of a sheet whose strength of 0 stands for "not tested"."""

import numpy as np

from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.columns.untested import is_untested
from pozzolan.data.compiling.patterns import group_rows, numbers_in
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import INGREDIENTS, Role, Target


def untested_zeros(sheet: Sheet, target: Target, y: np.ndarray) -> np.ndarray:
    if not target.is_strength or not (y == 0).any():
        return np.zeros(len(y), dtype=bool)
    days = np.full(len(y), target.age or 0)
    if ages := sheet.having(Role.AGE):
        unit = sheet.meanings[ages[0]].unit
        days = convert(numbers_in(sheet, ages[0]), unit if quantity(unit) == "time" else "days", "days")
    alike = sheet.having(*INGREDIENTS, Role.WATER_BINDER, Role.CONDITION, None)
    mixes = group_rows(sheet, [name for name in alike if name != sheet.target])
    is_wide = not ages or bool(sheet.gathered) or sheet.cells.index.has_duplicates
    return is_untested(y, days, mixes, is_wide and not sheet.having(Role.CONDITION))
