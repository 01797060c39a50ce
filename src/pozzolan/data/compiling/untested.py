"""Telling a strength of 0 that stands for "not tested" from concrete that had not set."""

import numpy as np
import pandas as pd

from pozzolan.data.columns.units import convert, quantity
from pozzolan.data.compiling.patterns import group_rows, numbers_in
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import INGREDIENTS, Role, Target

SET_BY = 3  # days. A retarded or slag-rich mix may truly have no strength before this.


def untested_zeros(sheet: Sheet, target: Target, y: np.ndarray) -> np.ndarray:
    """The rows whose 0 is no result: the mix had strength later, or the 0 only fills an age's column."""
    zero = y == 0
    if not target.is_strength or not zero.any():
        return np.zeros(len(y), dtype=bool)
    if not (ages := sheet.having(Role.AGE)):
        return zero & ((target.age or 0) >= SET_BY) & (not sheet.having(Role.CONDITION))
    unit = sheet.meanings[ages[0]].unit
    days = convert(numbers_in(sheet, ages[0]), unit if quantity(unit) == "time" else "days", "days")
    alike = sheet.having(*INGREDIENTS, Role.WATER_BINDER, Role.CONDITION, None)
    mixes = group_rows(sheet, [name for name in alike if name != sheet.target])
    last_sound = pd.Series(np.where(y > 0, days, np.nan)).groupby(mixes).transform("max").to_numpy()
    fills_column = bool(sheet.gathered) and not sheet.having(Role.CONDITION)
    return zero & (days >= SET_BY) & (fills_column | (last_sound > days))
