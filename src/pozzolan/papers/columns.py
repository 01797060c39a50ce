"""Checking that a user's copy of a paper's table has the paper's columns and ranges."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from pozzolan.data.columns.headers import closest
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.dataset import Dataset, place_of
from pozzolan.errors import PozzolanError
from pozzolan.recipe.paper import PaperColumn
from pozzolan.wording import either, quoted


def check_columns(columns: Sequence[PaperColumn], data: Dataset) -> dict[str, str]:
    """Which input each of the paper's columns is. Any difference from the paper's table is an error."""
    file, inputs = data.origins[0].rpartition(":")[0], data.schema.inputs
    named = {each: _by_name(each, data.schema.names) for each in columns}
    found: dict[PaperColumn, str] = {}
    for each, names in named.items():
        taken = {*found.values(), *(name for other in columns if other != each for name in named[other])}
        by_role = [column.name for column in inputs if each.role and column.role == each.role]
        free = [name for name in names or by_role if name not in taken]
        if len(free) != 1:
            raise PozzolanError(
                f"{file} has no one input that is the paper's {each.names[0]!r}. Give it the header "
                f"{either(each.names)}. Its inputs are {quoted(data.schema.names, 30)}."
            )
        found[each] = free[0]
    if extra := [name for name in data.schema.names if name not in found.values()]:
        raise PozzolanError(
            f"The paper has no input like {quoted(extra)} in {file}. --ignore leaves one out."
        )
    for each, name in found.items():
        _check_range(each, data, data.schema.names.index(name))
    return {each.names[0]: name for each, name in found.items()}


def _by_name(wanted: PaperColumn, headers: list[str]) -> list[str]:
    return next(filter(None, (closest(name, headers) for name in wanted.names)), [])


def _check_range(wanted: PaperColumn, data: Dataset, position: int) -> None:
    column, values = data.schema.inputs[position], data.X[:, position]
    if column.categories:
        raise PozzolanError(f"{column.name!r} holds labels, and the paper's {wanted.names[0]!r} is a number.")
    converts = convertible(column.unit, wanted.unit)
    theirs = convert(values, column.unit, wanted.unit) if converts else values
    # A published range is rounded, so each end gives half a unit of its last digit.
    below, above = (
        0.501 * 10.0 ** int(Decimal(str(end)).as_tuple().exponent) for end in (wanted.min, wanted.max)
    )
    if (rows := np.flatnonzero((theirs < wanted.min - below) | (theirs > wanted.max + above))).size:
        place = place_of(data.origins[rows[0]])
        span = f"{wanted.min:g} to {wanted.max:g} {wanted.unit or ''}".strip()
        raise PozzolanError(
            f"{place}, column {column.name!r}: {values[rows[0]]:g} is outside the paper's range of {span} "
            f"({len(rows)} of {len(data)} rows are). Correct it, or give the column's unit with --unit. To "
            "run the method on another table, name that under `files` and `stand_in` in the recipe."
        )
