"""Which rows are one mix, and a hash of each mix that stays the same as its table changes."""

import hashlib

import numpy as np
import pandas as pd

from pozzolan.data.clusters import cluster, components, number_rows
from pozzolan.data.derived import find_formula
from pozzolan.data.folds import FOLDS
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role, Schema
from pozzolan.data.units import convert, quantity
from pozzolan.data.values import label_key

SAME_MASS = 1 + 1e-6  # kg/m3
WOBBLE = 0.01  # of a column's range
MOSTLY_NEW = 0.8  # distinct values per row, in a column that was measured and not chosen


def find_mixes(schema: Schema, X: np.ndarray, labels: np.ndarray | None = None) -> np.ndarray:
    """A non-negative hash for each row, shared by the rows of one mix.

    Rows are one mix when they differ only in conditions: masses agree within 1 kg/m3, transitively, and
    other inputs to three significant figures. Rows that share a label, other than a blank, are joined too.
    The hash is of the mix's own values, so it owes nothing to headers, to order or to other mixes.
    """
    if not len(X):
        return np.empty(0, dtype=np.int64)
    columns = sorted(_defining(schema, X), key=lambda i: schema.inputs[i].name)
    weighed = [i for i in columns if _is_mass(schema, i)]
    cells = {i: _cell_hashes(schema, X, i) for i in columns}
    for i in _following_age(schema, X, cells):
        del cells[i]
    for i in _varying_within_mixes(schema, X, cells):
        del cells[i]
    nothing = np.zeros(len(X), dtype=np.uint64)
    exact = number_rows(nothing, *(cells[i] for i in cells if i not in weighed))
    masses = [np.nan_to_num(_kilograms(schema, X, i), nan=-1e6) for i in weighed if i in cells]
    points = np.column_stack([exact * 10.0, *masses])
    distinct = number_rows(*points.T)
    mixes = cluster(points[np.unique(distinct, return_index=True)[1]], SAME_MASS)[distinct]
    if labels is not None:
        mixes = _join(mixes, labels)
    return _name(mixes, sum(cells.values(), nothing))


def _defining(schema: Schema, X: np.ndarray) -> list[int]:
    """The inputs that tell mixes apart: not what is measured on a mix, or worked out from its amounts."""
    amounts = schema.positions(*INGREDIENTS)
    spare = set(schema.positions(Role.RESULT)) if len(amounts) > 1 else set()
    if all(any(_is_mass(schema, i) for i in schema.positions(*roles)) for roles in ([Role.WATER], BINDERS)):
        spare.update(schema.positions(Role.WATER_BINDER))
    bases = amounts + schema.positions(Role.AGE)
    for i, column in enumerate(schema.inputs):
        is_open = column.role in (None, Role.WATER_BINDER) and not column.categories
        if amounts and is_open and i not in spare and find_formula(schema, X, i, bases):
            spare.add(i)
    return [i for i in schema.composition if i not in spare]


def _following_age(schema: Schema, X: np.ndarray, cells: dict[int, np.ndarray]) -> list[int]:
    """Columns with no role that change as a mix ages, such as its maturity or the mass of a specimen."""
    suspects = [i for i in cells if schema.inputs[i].role is None]
    if schema.age is None or len(cells) < 2:
        return []
    ages = pd.Series(np.nan_to_num(X[:, schema.age]))
    # Rows are compared within their amounts or, in a table with few of those, within all else.
    has_amounts = len(cells) - len(suspects) > 2
    together = np.sum([cells[i] for i in cells if not (has_amounts and i in suspects)], axis=0)
    following = []
    for i in suspects:
        alike = together if has_amounts else together - cells[i]
        without, within = (ages.groupby(keys).transform("nunique") for keys in (alike, alike + cells[i]))
        aged = without > 1
        # A true part of the mix keeps its value through most of the ages at which the mix was tested.
        if aged.mean() > 0.25 and np.mean((within[aged] - 1) / (without[aged] - 1)) < 0.4:
            following.append(i)
    return following


def _varying_within_mixes(schema: Schema, X: np.ndarray, cells: dict[int, np.ndarray]) -> list[int]:
    """Columns with no role that would part rows with the same masses, though nobody chose their values.

    One only wobbles, as a share does that was worked out for each row. Another is new in nearly every row,
    as a measurement is.
    """
    masses = [i for i in cells if _is_mass(schema, i)]
    suspects = [i for i in cells if not (schema.inputs[i].role or schema.inputs[i].categories or i in masses)]
    if len(masses) < 3:
        return []
    together, varying = np.sum([cells[i] for i in cells if i not in suspects], axis=0), []
    for i in suspects:
        values = pd.Series(X[:, i])
        alike = values.groupby(together)
        wobbles = (alike.max() - alike.min()).max() <= WOBBLE * (values.max() - values.min())
        is_measured = (
            values.nunique() >= max(20, MOSTLY_NEW * len(values)) and alike.ngroups >= len(values) / 4
        )
        if (wobbles or is_measured) and alike.nunique().max() > 1:
            varying.append(i)
    return varying


def _join(mixes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    texts = np.array([label_key(str(label)) for label in labels], dtype=object)
    named = ~np.isin(texts, ("", "nan", "none"))
    count = len(mixes)
    return components(2 * count, mixes[named], count + number_rows(texts[named]))[mixes]


def _name(mixes: np.ndarray, row_hashes: np.ndarray) -> np.ndarray:
    """Each mix takes the least hash among its rows."""
    least = pd.Series(pd.util.hash_array(row_hashes) // 4, dtype=np.int64).groupby(mixes).min()
    # Mixes with the same values in different columns hash alike. Telling them apart in steps of the number of
    # folds leaves each in its fold when the other is added.
    return (least + FOLDS * least.groupby(least).cumcount()).loc[mixes].to_numpy()


def _cell_hashes(schema: Schema, X: np.ndarray, i: int) -> np.ndarray:
    """A hash of each rounded cell. That of a zero is zero, so that an unused ingredient changes nothing."""
    if categories := schema.inputs[i].categories:
        digests = b"".join(hashlib.sha256(label.casefold().encode()).digest()[:8] for label in categories)
        return np.frombuffer(digests + bytes(8), dtype="<u8")[np.nan_to_num(X[:, i], nan=-1).astype(int)]
    if _is_mass(schema, i):
        rounded = np.floor(_kilograms(schema, X, i) + 0.5)
    else:
        values, positions = np.unique(X[:, i], return_inverse=True)
        rounded = np.array([float(f"{value * (1 + 1e-12):.3g}") for value in values.tolist()])[positions]
    return pd.util.hash_array(np.where(np.isnan(rounded), np.inf, rounded + 0.0).view(np.uint64))


def _is_mass(schema: Schema, i: int) -> bool:
    return quantity(schema.inputs[i].unit) == "content"


def _kilograms(schema: Schema, X: np.ndarray, i: int) -> np.ndarray:
    return convert(X[:, i].astype(float), schema.inputs[i].unit, "kg/m3")
