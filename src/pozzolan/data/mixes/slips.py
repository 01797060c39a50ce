"""A misplaced decimal mark in one amount, which must not part a row from its mix."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.mixes.designs import WEIGHING
from pozzolan.data.schema import AGGREGATES, Column, Role

FACTORS = (0.01, 0.1, 10, 100)
NEVER_TENFOLD = (Role.CEMENT, Role.WATER, *AGGREGATES)  # in two concretes that agree in all else


def mend_slips(columns: Sequence[Column], amounts: np.ndarray) -> np.ndarray:
    """Moves the decimal mark of an amount, where that gives the amounts of another row.

    A dose can really be tenfold. So it is mended only in a row that has no like, and is no step of a series.
    """
    of_row = number_rows(*amounts.T)
    _, firsts, counts = np.unique(of_row, return_index=True, return_counts=True)
    sets = amounts[firsts]
    points, mended = np.log(np.where(sets > 0, sets, 1e-30)), sets.copy()
    tree = KDTree(points)

    def nearest(probes: np.ndarray, rank: int = 1) -> np.ndarray:
        return tree.query(probes, k=[rank], p=np.inf, distance_upper_bound=WEIGHING)[1][:, 0]

    def is_alone(rows: np.ndarray) -> np.ndarray:
        return (counts[rows] == 1) & (nearest(points[rows], rank=2) == len(sets))

    for (i, column), factor in product(enumerate(columns), FACTORS):
        rows = np.flatnonzero(sets[:, i] > 0)
        if not len(rows):
            continue
        own = points[rows, i]
        rows = rows[abs(own + np.log(factor) - (own.min() + own.max()) / 2) <= np.ptp(own) / 2 + WEIGHING]
        likes = nearest(points[rows] + np.log(factor) * np.eye(len(columns))[i])
        rows, likes = rows[likes < len(sets)], likes[likes < len(sets)]
        if not len(rows):
            continue
        oddness = abs(points[:, i] - np.median(own))
        is_slip = (oddness[rows] > oddness[likes]) | ((oddness[rows] == oddness[likes]) & (factor < 1))
        if column.role not in NEVER_TENFOLD:
            bases = number_rows(*np.delete(sets, i, axis=1).T)
            is_step = np.bincount(bases)[bases[rows]] > 2
            is_slip = is_alone(rows) & (~is_alone(likes) | (is_slip & ~is_step))
        mended[rows[is_slip], i] *= factor
    return mended[of_row]
