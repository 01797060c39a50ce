"""Turning one column of results per age or specimen into one row per result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.headers import same
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, parse_unit
from pozzolan.data.columns.values import as_numbers
from pozzolan.data.matching.dates import timeline_of
from pozzolan.data.matching.likeness import is_like_target
from pozzolan.data.matching.matches import find_column, find_inputs
from pozzolan.data.matching.naming import names_of
from pozzolan.data.matching.pairs import stack_pairs
from pozzolan.data.matching.stated_units import stated_unit
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column, Measurement, Role, Schema


def lengthen(table: Table, schema: Schema, only_results: bool = False) -> Table:
    """The table in the layout that the model was trained on. Call it before `conform` or `measured`.

    A table with a column of results for each age gets a row for each of them, tested yet or not. With
    `only_results`, a mix that has some results gets rows for those alone. Any other is returned as it is.
    """
    target = schema.target
    age = next((column for column in schema.inputs if column.role == Role.AGE), None)
    if age and age.name not in table.values:
        table = stack_pairs(table, target.name)
        if age.name not in find_inputs(table, schema) and (timeline := timeline_of(table, schema)).gives_ages:
            table = timeline.with_ages(age.name, age.unit)
    if not target.gathered and (not age or target.classes or age.name in table.values):
        return table
    specimen = next((c for c in schema.inputs if c.role == Role.SPECIMEN and c.categories), None)
    given = find_inputs(table, schema)
    age, specimen = (column if column and column.name not in given else None for column in (age, specimen))
    if target.conversion and target.conversion.column:
        shapes = Column(name=target.conversion.column)
        specimen = None if find_column(table, shapes) else shapes
    if not age and not specimen and (not target.gathered or target.name in table.values):
        return table
    if not (present := _present(table, schema, by_meaning=age is not None)):
        if not age or only_results or find_column(table, target) or not any(m.age for m in target.gathered):
            return table
        return _at_each_age(table, schema)
    results = np.empty((len(table.values), len(present)))
    for i, test in enumerate(present):
        numbers = as_numbers(table.values[test.name].to_numpy(), test.name, table.place, schema.missing_words)
        results[:, i] = convert(numbers, test.unit or target.unit, target.unit)
    wanted = ~np.isnan(results)
    may_gain = ~wanted.any(axis=1) | (not only_results)
    tests = [(age and test.age, specimen and test.specimen) for test in present]
    for kind in set(tests):  # one row stands for all the replicates of a test that is yet to be done
        replicates = [i for i, other in enumerate(tests) if other == kind]
        wanted[may_gain & ~wanted[:, replicates].any(axis=1), replicates[0]] = True
    rows, added = gather(results, wanted, present, target.name, age, specimen)

    def long(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns=[m.name for m in present]).iloc[rows].assign(**added)

    note = f"Each of the {len(present)} columns of results in {table.name} gives a mix a row of its own."
    return replace(
        table, values=long(table.values), cells=lambda: long(table.text), notes=(*table.notes, note)
    )


def _at_each_age(table: Table, schema: Schema) -> Table:
    """For a training table that gave its ages only in the headers of its results, which new mixes lack."""
    blanks = pd.DataFrame(np.nan, table.values.index, [each.name for each in schema.target.gathered])
    values, cells = (pd.concat([each, blanks], axis=1) for each in (table.values, table.cells()))
    note = f"{table.name} gives no age, so each mix is answered at each age of the training table."
    long = lengthen(replace(table, values=values, cells=lambda: cells), schema)
    return replace(long, notes=(*table.notes, note))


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


def _present(table: Table, schema: Schema, by_meaning: bool) -> list[Measurement]:
    """A table's columns of results, under its own headers and in its own units."""
    target = schema.target
    found: dict[str, Measurement] = {}
    headers = [header for header in table.values if header not in dict(names_of(table))]
    for known in sorted(target.gathered, key=lambda known: known.name in headers):
        found |= dict.fromkeys(same(known.name, headers)[:1], known)
    for header in headers if by_meaning else ():
        if header not in found and header not in (*schema.left_out, *schema.names):
            meaning = read_header(header, parse_unit(table.units.get(header, "")))
            if meaning.age is not None and is_like_target(target, meaning):
                found[header] = Measurement(
                    name=target.name, unit=target.unit, age=meaning.age, specimen=meaning.shape
                )

    def restated(header: str, known: Measurement) -> Measurement:
        place, apart = f"{table.name}, column {header!r}", table.units.get(header, "")
        return known.replace(name=header, unit=stated_unit(place, header, apart, known, Role.RESULT).unit)

    return [restated(header, found[header]) for header in headers if header in found]
