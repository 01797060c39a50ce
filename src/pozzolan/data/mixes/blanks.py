"""A blank agrees with any value. It takes that of one other row, so it never links two different mixes."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.mixes.designs import WEIGHING, relative

MOST_PATTERNS = 16  # sets of blank columns, the commonest first; the work grows with their square


def fill_amounts(amounts: np.ndarray) -> np.ndarray:
    """Fills blanks from the row that is most alike in the other amounts, if that is within weighing error."""
    blank = np.isnan(amounts)
    if not blank.any():
        return amounts
    patterns, points, filled = number_rows(*blank.T), relative(amounts), amounts.copy()
    commonest = np.argsort(-np.bincount(patterns), kind="stable")[:MOST_PATTERNS]
    sets = [np.flatnonzero(patterns == pattern) for pattern in commonest]
    nearest = np.full(amounts.shape, WEIGHING)
    for rows in sets:
        for donors in sets:
            shared, given = ~blank[rows[0]] & ~blank[donors[0]], blank[rows[0]] & ~blank[donors[0]]
            if not given.any() or shared.sum() < max(2, given.sum()):
                continue
            distinct, first = np.unique(points[donors][:, shared], axis=0, return_index=True)
            gaps, found = KDTree(distinct).query(
                points[rows][:, shared], p=np.inf, distance_upper_bound=WEIGHING
            )
            for column in np.flatnonzero(given):
                closer = gaps < nearest[rows, column]
                nearest[rows[closer], column] = gaps[closer]
                filled[rows[closer], column] = amounts[donors[first[found[closer]]], column]
    return filled


def fill_down(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Fills each blank from the nearest row above it in its group, as people mean it, or else from below."""
    return pd.Series(values).groupby(groups).ffill().groupby(groups).bfill().to_numpy()
