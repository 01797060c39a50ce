"""Fitting a table of new rows to the schema that a model was trained with."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from pozzolan.data.headers import suggest
from pozzolan.data.matching import Match, find_column, match_inputs
from pozzolan.data.meaning import read_header
from pozzolan.data.reading import Table
from pozzolan.data.schema import INGREDIENTS, NEVER_NEGATIVE, Column, Role, Schema
from pozzolan.data.specimens import to_cylinder
from pozzolan.data.units import convert
from pozzolan.data.values import as_labels, as_numbers, as_positions, is_among
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted


def conform(table: Table, schema: Schema) -> tuple[np.ndarray, np.ndarray]:
    """The table's rows as the schema's matrix, and a warning for each row, empty if there is none."""
    if not len(table.values):
        raise PozzolanError(f"There are no rows in {table.name}.")
    matches = match_inputs(table, schema.inputs)
    cells = table.values.to_numpy()
    X = np.empty((len(cells), len(schema.inputs)))
    warnings = np.full(len(cells), "", dtype=object)

    def warn(rows: np.ndarray, text: str | np.ndarray) -> None:
        warnings[rows] += text + ". "

    for i, (column, match) in enumerate(zip(schema.inputs, matches, strict=True)):
        own = cells[:, match.position] if match else np.full(len(cells), np.nan)
        if column.categories:
            labels = as_labels(own)
            X[:, i] = as_positions(labels, column.categories)
            blank = labels == ""
            if (unseen := np.isnan(X[:, i]) & ~blank).any():
                warn(unseen, f"{column.name} '" + labels[unseen] + "' was not seen in training")
        else:
            numbers = as_numbers(own, match.header if match else "", table.place, schema.missing_words)
            blank = np.isnan(numbers)
            if column.missing_code is not None and (coded := numbers == column.missing_code).any():
                numbers[coded] = np.nan
                warn(coded, f"{column.name} is {column.missing_code:g}, taken as missing")
            if match and column.role in NEVER_NEGATIVE and (numbers < 0).any():
                row = int((numbers < 0).argmax())
                where = f"{table.place(row)}, column {match.header!r}"
                raise PozzolanError(
                    f"{where}: {numbers[row]:g} is negative, which an amount or an age cannot be."
                )
            X[:, i] = convert(numbers, match.unit, column.unit) if match else numbers
        if blank.any():
            X[blank, i] = 0 if column.blank_is_zero else np.nan
            warn(blank, f"{column.name} is blank, taken as {0 if column.blank_is_zero else 'missing'}")
    for header in _new_ingredients(table.values.columns, matches, schema):
        amounts = pd.to_numeric(table.values[header], errors="coerce").to_numpy()
        warn(amounts > 0, f"{header} is ignored, since the model was not trained with it")
    return X, warnings


def measured(table: Table, schema: Schema) -> np.ndarray:
    """The table's measured targets, in the schema's unit or as class positions, and NaN where absent."""
    target = schema.target
    match = find_column(table, target)
    if match is None:
        hint = suggest(target.name, list(table.values))
        raise PozzolanError(f"{table.name} has no column {target.name!r} of measured results. {hint}")
    cells = table.values[match.header].to_numpy()
    if target.classes:
        labels = as_labels(cells)
        positions = as_positions(labels, target.classes)
        blank = is_among(labels, ["", *schema.missing_words])
        if not (strange := np.isnan(positions) & ~blank).any():
            return positions
        if target.threshold is None:
            row = int(strange.argmax())
            where = f"{table.place(row)}, column {match.header!r}"
            raise PozzolanError(
                f"{where}: {labels[row]!r} is not one of the classes {quoted(target.classes)}."
            )
    numbers = as_numbers(cells, match.header, table.place, schema.missing_words)
    numbers = convert(np.where(numbers == target.missing_code, np.nan, numbers), match.unit, target.unit)
    if conversion := target.conversion:
        specimens = find_column(table, Column(name=conversion.column)) if conversion.column else None
        if conversion.column and not specimens:
            raise PozzolanError(
                f"{table.name} needs the column {conversion.column!r} to convert its strengths."
            )
        labels = (
            as_labels(table.values[specimens.header].to_numpy()) if specimens else np.full(len(cells), "")
        )
        numbers = to_cylinder(numbers, target.unit, labels, conversion, table.place)
    if target.threshold is None:
        return numbers
    return np.where(np.isnan(numbers), np.nan, numbers >= target.threshold)


def _new_ingredients(headers: Iterable[str], matches: list[Match | None], schema: Schema) -> list[str]:
    def material(header: str) -> tuple[Role | None, set[str]]:
        meaning = read_header(header)
        return meaning.role, meaning.kinds

    known = {*(match.header for match in matches if match), *schema.left_out, schema.target.name}
    others = [header for header in headers if header not in known and material(header)[0] in INGREDIENTS]
    return [header for header in others if material(header) not in map(material, schema.names)]
