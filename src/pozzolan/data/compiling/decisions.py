"""What was inferred about a table, spelled out as a recipe's `data` section."""

from pozzolan.data.compiling.ignoring import EMPTY, REFUSED
from pozzolan.data.compiling.inspection import Inspection
from pozzolan.data.compiling.once_per_mix import NO_BEARING
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.schema import Role, Schema
from pozzolan.data.spec import DataSpec


def written_out(
    spec: DataSpec, files: list[Sheet], schema: Schema, inspection: Inspection, dates: set[str]
) -> DataSpec:
    """Roles and units are written under each file's own headers, unless two files disagree about one."""
    results = {name for sheet in files for name in (sheet.target, *(test.name for test in sheet.gathered))}
    used = {*schema.names, *results, *(alias.name for column in schema.inputs for alias in column.aliases)}
    headers = list(dict.fromkeys(name for sheet in files for name in sheet.meanings))
    roles, units = dict(spec.roles), dict(spec.units)
    for name in filter(used.__contains__, headers):
        meanings = [sheet.meanings[own] for sheet in files for own in sheet.find_all([name])]
        if len({meaning.role for meaning in meanings}) == 1:
            roles[name] = meanings[0].role
        if len({meaning.unit for meaning in meanings}) == 1 and meanings[0].unit:
            units[name] = meanings[0].unit
    conversion = schema.target.conversion
    implied = {
        inspection.source,
        schema.mix_column,
        conversion.column if conversion else None,
        *results,
        *dates,
        *spec.formulas,
    }
    roles |= {name: Role.DATE for sheet in files for name in sheet.having(Role.DATE)}
    inferred = (
        column.name for column in inspection.ignored if column.reason not in (EMPTY, REFUSED, NO_BEARING)
    )
    ignored = [name for name in inferred if name in headers and name not in implied]
    targets = {sheet.target for sheet in files}
    coded = {c.name: c.missing_code for c in schema.inputs if c.missing_code is not None}
    return spec.replace(
        target=spec.target or (targets.pop() or None if len(targets) == 1 else None),
        source=inspection.source,
        ignore=(*spec.ignore, *ignored),
        roles=roles,
        units=units,
        categories=tuple(column.name for column in schema.inputs if column.categories),
        blank_is_zero=spec.blank_is_zero | {c.name: True for c in schema.inputs if c.blank_is_zero},
        missing_codes=spec.missing_codes | coded,
    )
