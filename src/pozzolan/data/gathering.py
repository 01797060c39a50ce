"""Turning one column of results per age or specimen into one row per result."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pozzolan.data.headers import same
from pozzolan.data.matching import find_column
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column, Measurement, Role, Schema
from pozzolan.data.units import convert, convertible, split_unit
from pozzolan.data.values import as_numbers


def lengthen(table: Table, schema: Schema) -> Table:
    """The table in the layout that the model was trained on. Call it before `conform` or `measured`.

    Where the model's ages came from headers, a file laid out that way gets a row for each result in it.
    A mix with no result yet gets a row for every such column. Any other table is returned as it is.
    """
    target = schema.target
    if not target.gathered:
        return table
    age = next((column for column in schema.inputs if column.role == Role.AGE), None)
    specimen = next((c for c in schema.inputs if c.role == Role.SPECIMEN and c.categories), None)
    if target.conversion and target.conversion.column:
        specimen = Column(name=target.conversion.column)
    age, specimen = (
        column if column and not find_column(table, column) else None for column in (age, specimen)
    )
    present = _present(table, target.gathered)
    if not present or (not age and not specimen and target.name in table.values):
        return table
    results = np.empty((len(table.values), len(present)))
    for i, test in enumerate(present):
        numbers = as_numbers(table.values[test.name].to_numpy(), test.name, table.place, schema.missing_words)
        results[:, i] = convert(numbers, test.unit or target.unit, target.unit)
    wanted = ~np.isnan(results)
    wanted[~wanted.any(axis=1)] = True
    rows, added = gather(results, wanted, present, target.name, age, specimen)

    def long(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns=[m.name for m in present]).iloc[rows].assign(**added)

    note = f"Each result in {len(present)} columns of {table.name} has a row of its own."
    return Table(table.name, long(table.values), lambda: long(table.text), table.units, (*table.notes, note))


def gather(
    results: np.ndarray,
    wanted: np.ndarray,
    measurements: Sequence[Measurement],
    target: str,
    age: Column | None,
    specimen: Column | None,
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The wide row that each wanted cell of `results` is in, and the columns that the long rows gain."""
    rows, columns = np.nonzero(wanted)
    added = {}
    if age and any(m.age is not None for m in measurements):
        days = np.array([m.age for m in measurements], dtype=float)
        added[age.name] = convert(days, "days", age.unit or "days")[columns]
    if specimen and any(m.specimen for m in measurements):
        added[specimen.name] = np.array([m.specimen or np.nan for m in measurements], dtype=object)[columns]
    return rows, added | {target: results[rows, columns]}


def _present(table: Table, gathered: Sequence[Measurement]) -> list[Measurement]:
    """The gathered columns that a table has, under its own headers and in its own units."""
    found = {}
    for known in sorted(gathered, key=lambda known: known.name in table.values):
        for header in same(known.name, table.values)[:1]:
            stated = split_unit(header)[1]
            restated = stated != split_unit(known.name)[1] and convertible(stated, known.unit)
            found[header] = known.replace(name=header, unit=stated if restated else known.unit)
    return [found[header] for header in table.values if header in found]
