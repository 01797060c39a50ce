"""Properties such as the slump, which are measured once, in a sheet that has a row for each age."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.compiling.patterns import (
    FEW_LEVELS,
    MOST,
    amounts_in,
    group_rows,
    numbers_in,
    share_varying,
)
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import Role

NO_BEARING = "has no bearing on a property that is measured once for each mix"
FEWEST_BATCHES = 3  # that keep their value from age to age, before the values alone are believed


def later_conditions(whole: Sheet, tested: Sheet, has_other_targets: bool) -> list[str]:
    """The age, specimen and curing, if the target is measured once for each mix, and otherwise none.

    `tested` has those rows of the `whole` sheet that have a result.
    """
    ages = whole.having(Role.AGE)
    # A slump against minutes or hours is a study of slump loss.
    is_in_days = all(whole.meanings[age].unit == "days" for age in ages)
    is_fresh = whole.meanings[whole.target].has("result.slump", "result.air") and is_in_days
    if is_fresh or (ages and _ignores_age(whole, ages[0])):
        copies = group_rows(tested, [*amounts_in(tested), tested.target])
        return [
            *ages,
            *whole.having(Role.SPECIMEN),
            *(name for name in whole.having(Role.IDENTIFIER) if _counts_specimens(whole, name)),
            *(
                name
                for name in whole.having(Role.CONDITION)
                if (is_fresh and whole.meanings[name].has("curing"))
                or share_varying(group_rows(tested, [name]), copies) > MOST
            ),
        ]
    # Such as a permeability that is tested at 56 days, beside strengths at several ages.
    is_at_one_age = all(tested.cells[age].nunique() <= 1 < whole.cells[age].nunique() for age in ages)
    return ages if has_other_targets and is_at_one_age else []


def without_copies(whole: Sheet, tested: Sheet, inputs: list[str]) -> tuple[Sheet, np.ndarray]:
    """The tested rows less those that repeat a batch's result, and which of them are kept."""
    ages = group_rows(whole, whole.having(Role.AGE))
    # A batch's number or date spans its ages, and a specimen's own number does not.
    labels = whole.having(Role.IDENTIFIER, Role.SOURCE, Role.DATE)
    labels = [name for name in labels if not _counts_specimens(whole, name)]
    of_batches = [name for name in labels if share_varying(ages, group_rows(whole, [name])) > MOST]
    kept = ~tested.cells.duplicated(list(dict.fromkeys([*inputs, *of_batches, tested.target]))).to_numpy()
    note = f"{(~kept).sum():,} rows only repeat a mix's {tested.target!r}, and are not counted as tests."
    return replace(tested, cells=tested.cells[kept], notes=tested.notes + (note,) * (not kept.all())), kept


def _counts_specimens(sheet: Sheet, name: str) -> bool:
    """Whether a column numbers each test's few specimens, starting again for the next test."""
    return sheet.meanings[name].has("specimen") and sheet.cells[name].nunique() <= FEW_LEVELS


def _ignores_age(whole: Sheet, age: str) -> bool:
    """Whether each mix has its result from its first age on: copied to the later ages, or blank in them."""
    if whole.meanings[whole.target].is_strength or not amounts_in(whole):
        return False
    codes = pd.factorize(whole.cells[whole.target])[0]
    results = pd.Series(np.where(codes < 0, np.nan, codes))
    by_age = results.groupby([group_rows(whole, amounts_in(whole)), numbers_in(whole, age)]).mean().round(9)
    by_mix = by_age.groupby(level=0)
    telling = (by_mix.size() > 1) & (by_mix.count() > 0)
    is_steady = by_mix.first(skipna=False).notna() & (by_mix.nunique() == 1)
    return bool(telling.sum() >= FEWEST_BATCHES and is_steady[telling].all())
