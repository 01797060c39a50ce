"""What the user says of a new table's columns, where their headers do not tell."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import get_args

from pozzolan.data.columns.headers import closest, squeeze, suggest
from pozzolan.data.columns.units import UNITS, parse_unit
from pozzolan.data.matching.stated_units import FRACTION
from pozzolan.data.reading import Table
from pozzolan.data.schema import DateOrder, Schema
from pozzolan.errors import PozzolanError
from pozzolan.wording import either

Names = tuple[tuple[str, str | None], ...]


@dataclass(frozen=True)
class NamedTable(Table):
    """`names` pairs a header with the model's column that it is, or with None if it is to be left aside.

    `date` is the column with the date of casting.
    """

    names: Names = ()
    date: str | None = None
    date_order: DateOrder | None = None


def name_columns(
    table: Table,
    schema: Schema,
    columns: Mapping[str, str | None] | None = None,
    units: Mapping[str, str] | None = None,
    date: str | None = None,
    date_order: DateOrder | None = None,
) -> Table:
    """The table with the user's `columns` and `units`, both of which have its headers as keys."""
    if not (columns or units or date or date_order):
        return table
    if date_order not in (None, *get_args(DateOrder)):
        raise PozzolanError(f"`dates` must be {either(get_args(DateOrder))}, not {date_order!r}.")
    for unit in (units or {}).values():
        if unit != FRACTION and not parse_unit(unit or ""):
            raise PozzolanError(f"The unit {unit!r} is not one of {', '.join([*UNITS, FRACTION])}.")
    given = {_header(table, key): unit for key, unit in (units or {}).items()}
    names = tuple((_header(table, k), name and _column(schema, name)) for k, name in (columns or {}).items())
    parts = {field.name: getattr(table, field.name) for field in fields(Table)}
    return replace(
        NamedTable(**parts), units=table.units | given, names=names, date=date, date_order=date_order
    )


def names_of(table: Table) -> Names:
    return table.names if isinstance(table, NamedTable) else ()


def _header(table: Table, name: str) -> str:
    headers = list(table.values)
    return _only(name, closest(name, headers), headers, table.name)


def _column(schema: Schema, name: str) -> str:
    """By its header, or by its role."""
    names = [*schema.names, schema.target.name]
    by_role = [each.name for each in schema.inputs if each.role and squeeze(each.role) == squeeze(name)]
    return _only(name, closest(name, names) or by_role, names, "The model")


def _only(name: str, found: list[str], among: list[str], owner: str) -> str:
    if not found:
        raise PozzolanError(f"{owner} has no column {name!r}. {suggest(name, among)}")
    if len(found) > 1:
        raise PozzolanError(f"{name!r} could be {either(found)}. Give the whole header.")
    return found[0]
