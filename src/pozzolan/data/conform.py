"""Fitting a table of new rows to the schema that a model was trained with."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from pozzolan.data.cells import as_labels, as_numbers, as_positions, fold
from pozzolan.data.headers import closest, listing, same, suggest
from pozzolan.data.meaning import read_header
from pozzolan.data.reading import Table
from pozzolan.data.schema import INGREDIENTS, NEVER_NEGATIVE, Column, Header, Role, Schema, Target
from pozzolan.data.specimens import to_cylinder
from pozzolan.data.units import PER_VOLUME, convert, convertible, parse_unit, split_unit
from pozzolan.errors import PozzolanError


class Match(NamedTuple):
    """Where a column stands in a table, and the unit that it has there."""

    position: int
    header: str
    unit: str | None


def conform(table: Table, schema: Schema) -> tuple[np.ndarray, np.ndarray]:
    """The table's rows as the schema's matrix, and a warning for each row, empty if there is none."""
    if not len(table.values):
        raise PozzolanError(f"There are no rows in {table.name}.")
    headers = tuple(table.values.columns)
    matches = _match_all(table.name, headers, tuple(table.units.items()), schema.inputs)
    cells = table.values.to_numpy()
    X = np.empty((len(cells), len(schema.inputs)))
    warnings = np.full(len(cells), "", dtype=object)

    def warn(rows: np.ndarray, text: str | np.ndarray) -> None:
        warnings[rows] += np.where(warnings[rows] == "", "", "; ").astype(object) + text

    for i, (column, match) in enumerate(zip(schema.inputs, matches, strict=True)):
        own = cells[:, match.position] if match else np.full(len(cells), np.nan)
        if column.categories:
            labels = as_labels(own)
            X[:, i] = as_positions(labels, column.categories)
            blank = labels == ""
            if (unseen := np.isnan(X[:, i]) & ~blank).any():
                warn(unseen, f"{column.name} '" + labels[unseen] + "' was not seen in training")
        else:
            numbers = as_numbers(own, match.header if match else "", locate(table), schema.missing_words)
            blank = np.isnan(numbers)
            if column.missing_code is not None and (coded := numbers == column.missing_code).any():
                numbers[coded] = np.nan
                warn(coded, f"{column.name} is {column.missing_code:g}, taken as missing")
            if match and column.role in NEVER_NEGATIVE and (numbers < 0).any():
                row = int((numbers < 0).argmax())
                where = f"{locate(table)(row)}, column {match.header!r}"
                raise PozzolanError(
                    f"{where}: {numbers[row]:g} is negative, which an amount or an age cannot be."
                )
            X[:, i] = convert(numbers, match.unit, column.unit) if match else numbers
        if blank.any():
            X[blank, i] = 0 if column.blank_is_zero else np.nan
            warn(blank, f"{column.name} is blank, taken as {0 if column.blank_is_zero else 'missing'}")
    for header in _new_ingredients(headers, matches, schema):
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
        blank = np.isin([fold(text) for text in labels], ["", *map(fold, schema.missing_words)])
        if not (strange := np.isnan(positions) & ~blank).any():
            return positions
        if target.threshold is None:
            row = int(strange.argmax())
            where = f"{locate(table)(row)}, column {match.header!r}"
            raise PozzolanError(
                f"{where}: {labels[row]!r} is not one of the classes {listing(target.classes)}."
            )
    numbers = as_numbers(cells, match.header, locate(table), schema.missing_words)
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
        numbers = to_cylinder(numbers, target.unit, labels, conversion, locate(table))
    return (
        numbers
        if target.threshold is None
        else np.where(np.isnan(numbers), np.nan, numbers >= target.threshold)
    )


def find_column(table: Table, column: Column | Target) -> Match | None:
    owners = {header: closest(header, [column.name]) for header in table.values}
    return _match(table.name, owners, table.units, column)


def locate(table: Table) -> Callable[[int], str]:
    return lambda row: f"{table.name}, row {table.values.index[row]}"


def _new_ingredients(headers: tuple[str, ...], matches: list[Match | None], schema: Schema) -> list[str]:
    def material(header: str) -> tuple[Role | None, set[str]]:
        meaning = read_header(header)
        return meaning.role, meaning.kinds

    known = {*(match.header for match in matches if match), *schema.left_out, schema.target.name}
    others = [header for header in headers if header not in known and material(header)[0] in INGREDIENTS]
    return [header for header in others if material(header) not in map(material, schema.names)]


@lru_cache(maxsize=32)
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
                matches[i] = _match(name, owners, dict(units), column.model_copy(update={"aliases": aliases}))
    if missing := [c.name for c, match in zip(inputs, matches, strict=True) if not match and not c.optional]:
        hint = suggest(missing[0], headers, taken=[header for header in headers if owners[header]])
        raise PozzolanError(f"{name} has no column {listing(missing)}, which the model needs. {hint}")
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
            raise PozzolanError(f"{name} has {listing(found)}, and any could be {column.name!r}. Keep one.")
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
