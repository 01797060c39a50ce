"""Finding the input that a user names in an option."""

from collections.abc import Sequence

from pozzolan.data.columns.headers import closest, squeeze, suggest
from pozzolan.data.columns.units import convert, convertible, split_unit
from pozzolan.data.schema import Column
from pozzolan.errors import PozzolanError
from pozzolan.wording import either


def position_of(name: str, columns: Sequence[Column]) -> int:
    """A column by its header, its header without the unit, or its role."""
    names, stem = [column.name for column in columns], squeeze(split_unit(name)[0])
    by_role = [column.name for column in columns if column.role and squeeze(column.role) == stem]
    found = closest(name, names) or by_role
    if len(found) > 1:
        raise PozzolanError(f"{name!r} could be {either(found)}. Give the whole header.")
    if not found:
        raise PozzolanError(f"The model has no input {name!r}. {suggest(name, names)}")
    return names.index(found[0])


def in_unit_of(column: Column, name: str, value: float) -> float:
    """A value that was given under `name`, which may carry a unit of its own, in the column's unit."""
    unit = split_unit(name)[1]
    if unit in (None, split_unit(column.name)[1]):
        return value
    if not convertible(unit, column.unit):
        raise PozzolanError(
            f"{name!r} is in {unit}, which cannot be converted for {column.name!r}, "
            f"in {column.unit or 'no known unit'}."
        )
    return convert(value, unit, column.unit)
