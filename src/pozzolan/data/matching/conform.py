"""Fitting a table of new rows to the schema that a model was trained with."""

from typing import NamedTuple

import numpy as np

from pozzolan.data.columns.headers import suggest
from pozzolan.data.columns.lists import read_lists
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.specimens import to_cylinder
from pozzolan.data.columns.units import convert
from pozzolan.data.columns.values import as_labels, as_numbers, as_positions, is_among, is_text
from pozzolan.data.matching.matches import Match, find_column, match_inputs
from pozzolan.data.matching.precedent import Precedent
from pozzolan.data.matching.stated_units import FRACTION
from pozzolan.data.matching.untested import untested_zeros
from pozzolan.data.reading import Table
from pozzolan.data.schema import NEVER_NEGATIVE, Column, Schema
from pozzolan.errors import PozzolanError
from pozzolan.wording import quoted

# How far beyond the tested values a share may plausibly lie. A fraction is 100 times from its percentage.
_SHARE_MARGIN = 3


class _Warning(NamedTuple):
    """`text` is one for all of the marked `rows`, or one for each. Tested mixes may be `excused` it."""

    rows: np.ndarray
    text: str | np.ndarray
    excused: bool = False


def conform(
    table: Table, schema: Schema, precedent: Precedent | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The table's rows as the schema's matrix, and a warning for each row, empty if there is none.

    With the `precedent` of training, derived inputs are worked out, and usual blanks give no warning.
    """
    if not len(table.values):
        raise PozzolanError(f"There are no rows in {table.name}.")
    layout = match_inputs(table, schema, precedent.derived if precedent else frozenset())
    cells = table.values.to_numpy()
    X = np.full((len(cells), len(schema.inputs)), np.nan)
    blanks = np.ones(X.shape, dtype=bool)
    found: list[_Warning] = []
    for i, (column, matches) in enumerate(zip(schema.inputs, layout.matches, strict=True)):
        for part, match in enumerate(matches):
            own = cells[:, match.position]
            if column.categories:
                values, blank = _read_labels(own, column, found)
            else:
                values, blank = _read_numbers(own, column, match, table, schema, found)
                values = _rescale(
                    values, column, match, precedent.used_ranges[i] if precedent else None, found
                )
            X[:, i] = (
                np.where(blank, X[:, i], np.where(blanks[:, i], 0, X[:, i]) + values) if part else values
            )
            blanks[:, i] &= blank
    if blanks.any():
        _fill_blanks(X, blanks, schema, [bool(matches) for matches in layout.matches], precedent, found)
    for unused in layout.unused:
        text = f"{unused.header} is ignored, since the model was not trained with it"
        found.append(_Warning(unused.is_used(cells[:, unused.position]), text, unused.was_left_out))
    return X, _write_out(found, X, precedent)


def _read_labels(cells: np.ndarray, column: Column, found: list[_Warning]) -> tuple[np.ndarray, np.ndarray]:
    labels = as_labels(cells)
    positions, blank = as_positions(labels, column.categories or ()), labels == ""
    if (unseen := np.isnan(positions) & ~blank).any():
        found.append(_Warning(unseen, f"{column.name} '" + labels[unseen] + "' was not seen in training"))
    return positions, blank


def _read_numbers(
    cells: np.ndarray, column: Column, match: Match, table: Table, schema: Schema, found: list[_Warning]
) -> tuple[np.ndarray, np.ndarray]:
    if is_text(cells).any():
        cells = read_lists(cells, read_header(column.name, column.unit))[0]
    numbers = as_numbers(cells, match.header, table.place, schema.missing_words)
    blank = np.isnan(numbers)
    if match.header in table.unknown:  # such as #DIV/0!, which never means that none was used
        unknown = table.values.index.isin(table.unknown[match.header])
        if column.blank_is_zero:
            blank &= ~unknown
            found.append(_Warning(unknown, f"{column.name} is not known, taken as missing", excused=True))
    if column.missing_code is not None and (coded := numbers == column.missing_code).any():
        numbers[coded] = np.nan
        found.append(
            _Warning(coded, f"{column.name} is {column.missing_code:g}, taken as missing", excused=True)
        )
    if column.role in NEVER_NEGATIVE and (numbers < 0).any():
        row = int((numbers < 0).argmax())
        where = f"{table.place(row)}, column {match.header!r}"
        raise PozzolanError(f"{where}: {numbers[row]:g} is negative, which an amount or an age cannot be.")
    return convert(match.factor * numbers, match.unit, column.unit), blank


def _rescale(
    values: np.ndarray, column: Column, match: Match, tested: np.ndarray | None, found: list[_Warning]
) -> np.ndarray:
    """Fractions as the model's percentages, or the reverse. Each row is judged against the `tested` range."""
    least, most = (np.nan, np.nan) if tested is None else tested
    if column.unit is None and match.written == "%" and match.doubt and most <= _SHARE_MARGIN:
        is_percentage = values > _SHARE_MARGIN * most
        found.append(_Warning(~is_percentage & (values > 0), match.doubt))
        return np.where(is_percentage, values / 100, values)
    if match.doubt:
        found.append(_Warning(np.nan_to_num(values) != 0, match.doubt))
    if column.unit != "%":
        return values
    # A fibre's "volume fraction" is often a percentage all the same.
    is_fraction = (values > 0) & (values <= 1) & ~(100 * values > _SHARE_MARGIN * most)
    if match.written != FRACTION:
        is_fraction &= (values < least / _SHARE_MARGIN) & (100 * values >= least / _SHARE_MARGIN)
        if match.written or match.header == column.name:
            found.append(_Warning(is_fraction, f"{match.header} looks like a fraction, but is taken as %"))
            return values
        found.append(_Warning(is_fraction, f"{match.header} is taken as a fraction, and converted to %"))
    return np.where(is_fraction, 100 * values, values)


def _fill_blanks(
    X: np.ndarray,
    blanks: np.ndarray,
    schema: Schema,
    given: list[bool],
    precedent: Precedent | None,
    found: list[_Warning],
) -> None:
    """A blank is none used, or follows from the other inputs, or stays missing."""
    X[blanks & [column.blank_is_zero for column in schema.inputs]] = 0
    for formula in precedent.formulas if precedent else ():
        i = formula.column
        # Where training had gaps in the column, the model has learned what a gap means.
        if precedent and not (given[i] and precedent.blank_shares[i]):
            formula.apply(rows := X[blanks[:, i]])
            X[blanks[:, i]] = rows
            blanks[:, i] &= np.isnan(X[:, i])
    for i in np.flatnonzero(blanks.any(axis=0)):
        if not precedent or not precedent.usual_blanks[i]:
            column = schema.inputs[i]
            text = f"{column.name} is blank, taken as {0 if column.blank_is_zero else 'missing'}"
            found.append(_Warning(blanks[:, i], text, excused=True))


def _write_out(found: list[_Warning], X: np.ndarray, precedent: Precedent | None) -> np.ndarray:
    warnings = np.full(len(X), "", dtype=object)
    may_excuse = any(each.excused and each.rows.any() for each in found)
    tested = precedent.is_tested(X) if precedent and may_excuse else np.zeros(len(X), dtype=bool)
    for rows, text, excused in found:
        warnings[rows & ~tested if excused else rows] += text + ". "
    return warnings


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
    numbers = np.where(untested_zeros(table, schema, numbers), np.nan, numbers)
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
