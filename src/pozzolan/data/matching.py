"""Finding each of a model's columns among a table's headers, with the unit that it has there."""

from functools import lru_cache
from typing import NamedTuple

from pozzolan.data.headers import closest, same, suggest
from pozzolan.data.meaning import read_header
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column, Header, Role, Target
from pozzolan.data.units import PER_VOLUME, convertible, parse_unit, split_unit
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted


class Match(NamedTuple):
    """Where a column stands in a table, and the unit that it has there."""

    position: int
    header: str
    unit: str | None


def match_inputs(table: Table, inputs: tuple[Column, ...]) -> list[Match | None]:
    """None for an optional input that is absent. Any other that is absent is an error."""
    return _match_all(table.name, tuple(table.values.columns), tuple(table.units.items()), inputs)


def find_column(table: Table, column: Column | Target) -> Match | None:
    owners = {header: closest(header, [column.name]) for header in table.values}
    return _match(table.name, owners, table.units, column)


@lru_cache(maxsize=32)  # a server is sent the same headers again and again
def _match_all(
    name: str, headers: tuple[str, ...], units: tuple[tuple[str, str], ...], inputs: tuple[Column, ...]
) -> list[Match | None]:
    names = [column.name for column in inputs]
    owners = {header: closest(header, names) for header in headers}
    matches = [_match(name, owners, dict(units), column) for column in inputs]
    for i, column in enumerate(inputs):
        if column.role == Role.AGE and not matches[i]:  # its header may be one that we made up
            ages = [header for header in headers if read_header(header).role == Role.AGE]
            aliases = tuple(Header(name=header, unit=split_unit(header)[1] or column.unit) for header in ages)
            if len(aliases) == 1:
                matches[i] = _match(name, owners, dict(units), column.replace(aliases=aliases))
    if missing := [c.name for c, match in zip(inputs, matches, strict=True) if not match and not c.optional]:
        hint = suggest(missing[0], headers, taken=[header for header in headers if owners[header]])
        raise PozzolanError(f"{name} has no column {quoted(missing)}, which the model needs. {hint}")
    return matches


def _match(
    name: str, owners: dict[str, list[str]], units: dict[str, str], column: Column | Target
) -> Match | None:
    """`owners` has, for each of the table's headers, the model's columns that it most resembles."""
    known = (Header(name=column.name, unit=column.unit), *column.aliases)
    # A header that is plainly one input's cannot stand in for a missing one, as "Slag (%)" for "Slag (kg)".
    free = [header for header, owner in owners.items() if not owner or owner == [column.name]]
    options = [([wanted.name], wanted) for wanted in known if wanted.name in owners]
    options = options or [(same(wanted.name, free), wanted) for wanted in known]
    options.append(([header for header in free if owners[header]], known[0]))
    for found, wanted in options:
        if len(found) > 1:
            raise PozzolanError(f"{name} has {quoted(found)}, and any could be {column.name!r}. Keep one.")
        if found:
            unit = _unit(name, found[0], units, wanted) or column.unit
            return Match(list(owners).index(found[0]), found[0], unit)
    return None


def _unit(name: str, header: str, units: dict[str, str], wanted: Header) -> str | None:
    stated = parse_unit(units.get(header, "")) or split_unit(header)[1]
    if stated is None or wanted.unit is None or stated == split_unit(wanted.name)[1]:
        return wanted.unit
    for unit in (stated, PER_VOLUME.get(stated)):
        if convertible(unit, wanted.unit):
            return unit
    raise PozzolanError(
        f"{name}, column {header!r}: {stated} cannot be converted to the model's {wanted.unit}."
    )
