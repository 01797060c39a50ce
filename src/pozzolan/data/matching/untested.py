"""The new rows whose strength of 0 stands for "not tested", found as in training."""

import numpy as np

from pozzolan.data.columns.units import convert
from pozzolan.data.columns.untested import is_untested
from pozzolan.data.columns.values import as_numbers
from pozzolan.data.matching.matches import match_inputs
from pozzolan.data.reading import Table
from pozzolan.data.schema import Role, Schema


def untested_zeros(table: Table, schema: Schema, y: np.ndarray) -> np.ndarray:
    if not schema.target.is_strength or not (y == 0).any():
        return np.zeros(len(y), dtype=bool)
    matches = match_inputs(table, schema, derived=frozenset(range(len(schema.inputs)))).matches
    days = np.full(len(y), schema.target.age or 0)
    for age in () if schema.age is None else matches[schema.age]:
        ages = as_numbers(table.values[age.header].to_numpy(), age.header, table.place, schema.missing_words)
        days = convert(age.factor * ages, age.unit or "days", "days")
    roles = [column.role for column in schema.inputs]
    alike = [
        match.header
        for role, found in zip(roles, matches, strict=True)
        if role not in (Role.AGE, Role.SPECIMEN)
        for match in found
    ]
    mixes = table.values.groupby(alike or np.zeros(len(y)), dropna=False, sort=False).ngroup().to_numpy()
    is_wide = schema.age is None or table.values.index.has_duplicates  # one line gave several rows
    return is_untested(y, days, mixes, is_wide and Role.CONDITION not in roles)
