"""Turning numbered pairs of columns, such as Age 1 and Strength 1, into one row for each pair."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import closest, squeeze
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import split_unit
from pozzolan.data.reading import Table
from pozzolan.data.schema import INGREDIENTS, Role
from pozzolan.wording import quoted

# A small number that ends a word, but not the 3 of "m3". Spreadsheets add "#2" or ".1" to a repeated header.
_NUMBER = re.compile(r"[\s_.#-]*(?<![\d^])(?<![/_m]m)\d\d?(?![\w/])|[_-]\d\d?(?=_)")


def stack_pairs(table: Table, target: str | None = None) -> Table:
    """The table with a row for each pair, if it has any. A `target` among them picks its own pair."""
    families = _paired_families(list(table.values))
    if not families:
        return table
    age, first_age = next((name, members[0]) for name, members in families.items() if _is_age(name))
    named = closest(target, list(table.values)) if target and target not in families else []
    picked = [
        (members.index(name), name) for members in families.values() for name in named if name in members
    ]
    names = {name: name for name in families}
    if not split_unit(age)[1] and first_age not in table.units:
        names[age] = "Age (days)"
    for turn, name in picked:
        names |= {family: name for family, members in families.items() if members[turn] == name}
    turns = [picked[0][0]] if picked else range(len(families[age]))
    paired = [name for members in families.values() for name in members]

    def stacked(frame: pd.DataFrame) -> pd.DataFrame:
        rest = frame.drop(columns=paired)
        parts = [
            rest.assign(**{names[f]: frame[members[i]] for f, members in families.items()}) for i in turns
        ]
        return pd.concat(parts).sort_index(kind="stable")

    values = stacked(table.values)
    # A pair of blanks or zeros is no row, unless the mix would be left with none.
    cells = values[list(names.values())]
    values[cells.columns] = cells = cells.mask((cells.isna() | cells.eq(0)).all(axis=1), axis=0)
    has_pair = cells.notna().any(axis=1)
    used = np.asarray(has_pair | ~(has_pair.groupby(level=0).transform("any") | values.index.duplicated()))
    units = {
        names[f]: table.units[members[0]] for f, members in families.items() if members[0] in table.units
    }
    note = f"Each numbered set of {quoted(members[0] for members in families.values())} became a row."
    return replace(
        table,
        values=values[used],
        cells=lambda: stacked(table.text)[used],
        units=table.units | units,
        notes=(*table.notes, note),
    )


def _paired_families(headers: list[str]) -> dict[str, list[str]]:
    """The numbered ages and the columns that are numbered like them, under their names without the number."""
    by_name = defaultdict(list)
    for header in headers:
        by_name[squeeze(_NUMBER.sub("", header))].append(header)
    families = {_NUMBER.sub("", members[0]).strip(): members for members in by_name.values() if members[1:]}
    ages = next((members for name, members in families.items() if _is_age(name)), [])
    paired = {
        name: members
        for name, members in families.items()
        if _numbers(members) == _numbers(ages) and read_header(name).role not in INGREDIENTS
    }
    return paired if len(paired) > 1 else {}


def _is_age(header: str) -> bool:
    return read_header(header).role == Role.AGE


def _numbers(headers: list[str]) -> list[list[str]]:
    return [re.findall(r"\d+", "".join(_NUMBER.findall(header))) for header in headers]
