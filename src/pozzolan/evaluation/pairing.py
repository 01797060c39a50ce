"""Finding the same tests in two compiled tables, whatever their order, headers, units or grouping."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from pozzolan.data.columns.headers import same
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Column, Schema

UNPAIRED = -1
# As a share of a column's large values. It allows for rounding after a change of unit: 1 lb/yd3 of water,
# or 0.1 MPa, is about 0.3% of them.
TOLERANCE = 0.005


def pair_rows(ours: Dataset, theirs: Dataset, by_result: bool = True) -> np.ndarray:
    """For each of our rows, the position of their row with the same inputs and result, or `UNPAIRED`."""
    columns = list(_shared_columns(ours, theirs))
    if 2 * len(columns) < min(len(ours.schema.inputs), len(theirs.schema.inputs)):
        return np.full(len(ours), UNPAIRED)
    if by_result:
        columns.append(_results(ours, theirs))
    our_points, their_points = (np.column_stack(side) for side in zip(*columns, strict=True))
    distinct, first = np.unique(their_points, axis=0, return_index=True)  # copies make the tree slow
    _, nearest = KDTree(distinct).query(our_points, p=np.inf, distance_upper_bound=1)
    return np.append(first, UNPAIRED)[nearest]


def in_unit(values: np.ndarray, unit: str | None, wanted: str | None) -> np.ndarray:
    """Converts the values if both units are known and of one kind, and otherwise leaves them."""
    return convert(values, unit, wanted) if convertible(unit, wanted) else values


def _shared_columns(ours: Dataset, theirs: Dataset) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Both tables' values of each input that they share, scaled so that a difference under 1 is rounding."""
    for column, values in zip(ours.schema.inputs, ours.X.T, strict=True):
        if (position := _counterpart(column, ours.schema, theirs.schema)) is None:
            continue
        other, other_values = theirs.schema.inputs[position], theirs.X[:, position]
        if column.categories and other.categories:
            # Labels may have been respelt, so they only choose between rows that are otherwise the same.
            labels = sorted({*column.categories, *other.categories})
            yield _places(column, values, labels), _places(other, other_values, labels)
        elif not column.categories and not other.categories:
            yield _scaled(values, in_unit(other_values, other.unit, column.unit))


def _counterpart(column: Column, ours: Schema, theirs: Schema) -> int | None:
    """Their input of the same name or, if each table has just one with this role, of the same role."""
    if len(named := same(column.name, theirs.names)) == 1:
        other = theirs.inputs[position := theirs.names.index(named[0])]
        if not (column.unit and other.unit) or convertible(column.unit, other.unit):
            return position
    if column.role and len(ours.positions(column.role)) == len(alike := theirs.positions(column.role)) == 1:
        return alike[0] if convertible(column.unit, theirs.inputs[alike[0]].unit) else None
    return None


def _results(ours: Dataset, theirs: Dataset) -> tuple[np.ndarray, np.ndarray]:
    target, other = ours.schema.target, theirs.schema.target
    if target.classes:
        return 2.0 * ours.y, 2.0 * theirs.y
    return _scaled(ours.y, in_unit(theirs.y, other.unit, target.unit))


def _scaled(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ours, theirs = np.nan_to_num(ours), np.nan_to_num(theirs)
    step = TOLERANCE * np.quantile(np.abs(ours[ours != 0]), 0.9) if ours.any() else TOLERANCE
    return ours / step, theirs / step


def _places(column: Column, codes: np.ndarray, labels: list[str]) -> np.ndarray:
    """Each row's label as a number from 0 to below 1. A blank is 0."""
    places = np.append(np.searchsorted(labels, column.categories or ()) + 1, 0) / (len(labels) + 1)
    return places[np.nan_to_num(codes, nan=-1).astype(int)]
