"""Which columns are not inputs, and why."""

import numpy as np

from pozzolan.data.columns.meaning import Meaning
from pozzolan.data.columns.values import mostly_text
from pozzolan.data.compiling.after_casting import known_after_casting
from pozzolan.data.compiling.columns import MOST_CATEGORIES
from pozzolan.data.compiling.patterns import FEW_LEVELS, amounts_in
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError

REFUSED = "is left out on request"
FORMULA = "is a formula's prediction, which the report compares with the model"
EMPTY = "is empty in the rows that have a target"


def reasons_to_ignore(sheet: Sheet, y: np.ndarray, spec: DataSpec) -> dict[str, str]:
    """Each column that is neither the target nor an input, and why. The sheet's rows all have a target."""
    asked, refused = sheet.find_all(spec.inputs), sheet.find_all(spec.ignore)
    if clash := [name for name in (*asked, sheet.target) if name in refused or asked.count(sheet.target)]:
        raise PozzolanError(f"{clash[0]!r} can be only one of --target, --input and --ignore.")
    chosen = dict.fromkeys(refused, REFUSED)
    chosen |= {name: "labels the mixes" for name in sheet.find_all([spec.mix]) if name not in asked}
    chosen |= {name: "names the source" for name in sheet.find_all([spec.source]) if name not in asked}
    chosen |= dict.fromkeys(sheet.find_all(spec.formulas), FORMULA)
    trusted = [*sheet.find_all(spec.categories), *sheet.find_all(spec.roles)]
    numeric = amounts_in(sheet)
    recipes = len(sheet.cells[numeric].drop_duplicates()) if len(numeric) > 2 else len(sheet.cells)
    others = (sheet.meanings[name] for name in sheet.having(Role.RESULT) if name != sheet.target)
    is_survey = not numeric and not any(
        m.has("result") and not m.has("result.nondestructive") for m in others
    )
    reasons = {}
    for name, meaning in sheet.meanings.items():
        column = sheet.cells[name]
        if name == sheet.target:
            continue
        reason = chosen.get(name) or (EMPTY if not column.count() else None)
        if not reason and name not in asked:
            reason = _reason(meaning, sheet.meanings[sheet.target], is_survey)
            levels, is_type = column.nunique(), meaning.has("type")
            is_label = levels > MOST_CATEGORIES or (
                levels > FEW_LEVELS and levels >= 0.8 * recipes and not is_type
            )
            if not reason and name not in trusted and is_label and mostly_text(column):
                reason = f"is text with {levels} different values, like an identifier (--input would use it)"
        if reason:
            reasons[name] = reason
    settled = {sheet.target, *reasons, *asked, *trusted}
    return reasons | known_after_casting(sheet, y, [name for name in sheet.meanings if name not in settled])


def _reason(meaning: Meaning, target: Meaning, is_survey: bool) -> str | None:
    if meaning.role == Role.DATE:
        return "is the date of casting"
    if meaning.role == Role.IDENTIFIER:
        return "is a note or a date" if meaning.has("note") else "is an identifier"
    if meaning.role == Role.SOURCE:
        return "names the source"
    if meaning.role != Role.RESULT:
        return None
    if meaning.has("deviation"):
        return "is the spread of a result"
    if meaning.has("estimate", "result.footprint"):
        return "is a calculated result"
    if meaning.has("replicate"):
        return "is a replicate of a result"
    if target.is_strength and meaning.tags - {"mean"} == target.tags - {"mean"} and meaning.age == target.age:
        return "repeats the target"
    if meaning.has("result.nondestructive") and is_survey:
        return None  # a table of soundings alone is there to predict from them
    return "is another measured result (--input would use it)"
