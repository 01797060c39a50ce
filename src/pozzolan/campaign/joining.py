"""Making one sheet of a laboratory's own and its list of candidates."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.compiling.merging import merge
from pozzolan.data.compiling.sheet import Sheet
from pozzolan.data.compiling.understanding import understand
from pozzolan.data.reading import Table
from pozzolan.data.schema import Role
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

# What a round's output adds to the user's columns, which may be pasted back along with them.
_OUR_OWN = re.compile(r"(chance|why|(.* )?(prediction|lower|upper)|batch .* \((kg|lb|mL)\))$")


def without_our_columns(table: Table) -> Table:
    is_pasted = {"prediction", "chance"} <= set(table.values)
    ours = list(filter(_OUR_OWN.match, table.values)) if is_pasted else []
    return replace(table, values=table.values.drop(columns=ours))


def joined(table: Table, candidates: Table | None, spec: DataSpec) -> Sheet:
    """One sheet with the rows of both, in the first's names and units."""
    if candidates is None:
        return understand(table, spec)
    if set(candidates.values) <= set(table.values) and candidates.units.items() <= table.units.items():
        # The values of both then tell what a doubtful header means.
        both = pd.concat([table.values, candidates.values], ignore_index=True)
        sheet = understand(replace(table, values=both, unknown={}), spec)
        origins = [f"{each.name}:{line}" for each in (table, candidates) for line in each.values.index]
        unknown = {
            name: [
                f"{each.name}:{line}" for each in (table, candidates) for line in each.unknown.get(name, ())
            ]
            for name in {*table.unknown, *candidates.unknown}
        }
        sheet = replace(sheet, cells=sheet.cells.set_axis(origins), unknown=unknown)
        absent = set(table.values) - set(candidates.values)
    else:
        # Files are merged by their targets, so both get a blank one.
        blank = "Result"
        sheets = (
            understand(replace(t, values=t.values.assign(**{blank: np.nan})), spec)
            for t in (table, candidates)
        )
        sheet = merge([replace(each, target=blank) for each in sheets], spec)
        sheet = replace(sheet, notes=tuple(note for note in sheet.notes if "blank in the other" not in note))
        absent = {name for name in table.values if not sheet.cells[name][len(table.values) :].count()}
    needed = sheet.having(Role.CEMENT, Role.WATER)
    if lacking := [
        name
        for name in needed
        if name in absent and (sheet.cells[name] != 0).any() and sheet.cells[name].count()
    ]:
        raise PozzolanError(f"{candidates.name} has no column for {quoted(lacking)}, as {table.name} has.")
    return sheet
