"""Columns that hold a formula's prediction of the target. They are rivals to a model, and never inputs."""

import numpy as np

from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.compiling.patterns import numbers_in
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import Target
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError

SAME_SCALE = 2  # a code's prediction is usually within this factor, and a residual or a ratio is not


def read_formulas(sheet: Sheet, target: Target, y: np.ndarray, spec: DataSpec) -> dict[str, np.ndarray]:
    """The columns that `spec` names, and calculated results like the target, in the target's unit."""
    named, taken = sheet.find_all(spec.formulas), sheet.find_all([*spec.inputs, *spec.ignore, sheet.target])
    if clash := [name for name in named if name in taken]:
        raise PozzolanError(f"{clash[0]!r} can be only one of --formula, --target, --input and --ignore.")
    if target.classes or spec.threshold is not None:
        if named:
            raise PozzolanError(f"--formula needs a target that is a number, and {target.name!r} is a class.")
        return {}
    found = {}
    for name, meaning in sheet.meanings.items():
        unit = meaning.unit or target.unit
        is_comparable = not target.unit or unit == target.unit or convertible(unit, target.unit)
        if name in named and not is_comparable:
            raise PozzolanError(
                f"--formula names {name!r}, but its {unit} cannot be converted to the {target.unit} of "
                f"{target.name!r}. Correct it with --unit."
            )
        if name in named or (name not in taken and is_comparable and _is_estimate(sheet, name)):
            values = sheet.numbers(name, spec.missing_words) if name in named else numbers_in(sheet, name)
            values = convert(values, unit, target.unit) if convertible(unit, target.unit) else values
            if name in named or _has_scale_of(y, values):
                found[name] = values
    return found


def _is_estimate(sheet: Sheet, name: str) -> bool:
    """Whether the header says "predicted" or the like, and names no other property than the target's."""
    meaning, target = sheet.meanings[name], sheet.meanings[sheet.target]
    others = {tag for tag in meaning.tags - target.tags if tag.startswith(("result.", "other_", "deviation"))}
    return meaning.has("estimate") and not others


def _has_scale_of(y: np.ndarray, values: np.ndarray) -> bool:
    both = np.isfinite(values) & (y != 0)
    return bool(both.any()) and 1 / SAME_SCALE < np.median(values[both] / y[both]) < SAME_SCALE
