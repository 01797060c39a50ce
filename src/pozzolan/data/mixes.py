"""Which rows are one mix, and a hash of each mix that stays the same as its table changes."""

import hashlib

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from pozzolan.data.derived import formula
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role, Schema
from pozzolan.data.units import convert, quantity

SAME_MASS = 1 + 1e-6  # kg/m3
NEIGHBOURS = 6
FOLDS = 5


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
    nothing = np.zeros(len(X), dtype=np.uint64)
    exact = _groups(nothing, *(cells[i] for i in cells if i not in weighed))
    masses = [np.nan_to_num(_kilograms(schema, X, i), nan=-1e6) for i in weighed if i in cells]
    points = np.column_stack([exact * 10.0, *masses])
    distinct = _groups(*points.T)
    mixes = _clusters(points[np.unique(distinct, return_index=True)[1]])[distinct]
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
        if amounts and is_open and i not in spare and formula(schema, X, i, bases):
            spare.add(i)
    return [i for i in schema.composition if i not in spare]


def _following_age(schema: Schema, X: np.ndarray, cells: dict[int, np.ndarray]) -> list[int]:
    """Columns with no role that change as a mix ages, such as its maturity or the mass of a specimen."""
    suspects = [i for i in cells if schema.inputs[i].role is None]
    if schema.age is None or len(cells) < 2:
        return []
    ages = _groups(np.nan_to_num(X[:, schema.age]))
    # Rows are compared within their amounts or, in a table with few of those, within all else.
    has_amounts = len(cells) - len(suspects) > 2
    together = np.sum([cells[i] for i in cells if not (has_amounts and i in suspects)], axis=0)
    following = []
    for i in suspects:
        alike = together if has_amounts else together - cells[i]
        without, within = _count(ages, alike), _count(ages, alike + cells[i])
        aged = without > 1
        # A true part of the mix keeps its value through most of the ages at which the mix was tested.
        if aged.mean() > 0.25 and np.mean((within[aged] - 1) / (without[aged] - 1)) < 0.4:
            following.append(i)
    return following


def _clusters(points: np.ndarray) -> np.ndarray:
    """Single linkage that never lists every close pair, since a plant's batches are all close together."""
    count = len(points)
    near = KDTree(points).query(points, k=NEIGHBOURS, p=np.inf, distance_upper_bound=SAME_MASS)[1]
    rows, ranks = np.nonzero(near < count)
    clusters = _components(count, rows, near[rows, ranks])
    # Only a link between two points that both ran out of neighbours can have been missed. Any two clusters
    # differ in some bit of their numbers, so searching across each bit in turn finds such a link.
    crowded = np.flatnonzero(near[:, -1] < count)
    while True:
        numbers = _groups(clusters[crowded])
        links = [np.empty((2, 0), dtype=int)]
        for bit in range(int(numbers.max(initial=0)).bit_length()):
            side = (numbers >> bit) % 2 == 1
            ones, zeros = crowded[side], crowded[~side]
            found = KDTree(points[ones]).query(points[zeros], p=np.inf, distance_upper_bound=SAME_MASS)[1]
            linked = found < len(ones)
            links.append(clusters[np.array([zeros[linked], ones[found[linked]]])])
        starts, ends = np.hstack(links)
        if not len(starts):
            return clusters
        clusters = _components(count, starts, ends)[clusters]


def _join(mixes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    texts = np.asarray(labels).astype(str)
    named = ~np.isin(texts, ("", "nan", "None"))
    count = len(mixes)
    return _components(2 * count, mixes[named], count + _groups(texts[named]))[mixes]


def _name(mixes: np.ndarray, row_hashes: np.ndarray) -> np.ndarray:
    """Each mix takes the least hash among its rows."""
    mixes = _groups(mixes)
    least = np.full(mixes.max() + 1, np.iinfo(np.uint64).max, dtype=np.uint64)
    np.minimum.at(least, mixes, _scramble(row_hashes) >> np.uint64(2))
    # Mixes with the same values in different columns hash alike. Telling them apart in steps of the number of
    # folds leaves each in its fold when the other is added.
    order = np.argsort(least, kind="stable")
    repeats = np.empty_like(order)
    repeats[order] = np.arange(len(least)) - np.searchsorted(least[order], least[order])
    return (least.astype(np.int64) + FOLDS * repeats)[mixes]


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
    return _scramble(np.where(np.isnan(rounded), np.inf, rounded + 0.0).view(np.uint64))


def _scramble(bits: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def _is_mass(schema: Schema, i: int) -> bool:
    return quantity(schema.inputs[i].unit) == "content"


def _kilograms(schema: Schema, X: np.ndarray, i: int) -> np.ndarray:
    return convert(X[:, i].astype(float), schema.inputs[i].unit, "kg/m3")


def _groups(*columns: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the distinct rows of these columns, in sorted order."""
    order = np.lexsort(columns[::-1])
    changes = np.any([column[order][1:] != column[order][:-1] for column in columns], axis=0)
    numbers = np.zeros(len(order), dtype=np.int64)
    numbers[order[1:]] = np.cumsum(changes)
    return numbers


def _count(values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each row, how many distinct values, numbered from 0, the rows with its key have."""
    groups = np.unique(keys, return_inverse=True)[1]
    return np.bincount(np.unique(groups * len(keys) + values) // len(keys))[groups]


def _components(count: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    graph = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(count, count))
    return connected_components(graph, directed=False)[1]
