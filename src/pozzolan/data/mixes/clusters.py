"""Grouping rows that are equal, or that a chain of near neighbours links."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

NEIGHBOURS = 6


def number_rows(*columns: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the distinct rows of these columns, in sorted order. Blanks are equal."""
    keys, count = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column in columns:
        codes, values = pd.factorize(np.asarray(column), sort=True, use_na_sentinel=False)
        if count * len(values) >= 2**63:
            keys, count = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, count = keys * len(values) + codes, count * len(values)
    return keys if len(columns) == 1 else np.unique(keys, return_inverse=True)[1]


def unite(*groupings: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the groups that result when rows are joined by any of these groupings."""
    count = len(groupings[0])
    firsts = [np.unique(each, return_index=True, return_inverse=True) for each in groupings]
    ends = np.concatenate([first[of_row] for _, first, of_row in firsts])
    # Numbered as the first grouping is, and so whatever the order of the rows.
    joined = components(count, np.tile(np.arange(count), len(groupings)), ends)
    least = np.full(count, count)
    np.minimum.at(least, joined, firsts[0][2])
    return number_rows(least[joined])


def keep_only(groups: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the groups, with each row that is not `kept` in a group of its own."""
    return number_rows(np.where(kept, groups, -1 - np.arange(len(groups))))


def link(groups: np.ndarray, values: np.ndarray, reach: float) -> np.ndarray:
    """Parts each group wherever its sorted values have a gap wider than `reach`."""
    order = np.lexsort((values, groups))
    starts = (np.diff(groups[order]) != 0) | (np.diff(values[order]) > reach)
    return np.r_[0, np.cumsum(starts)][np.argsort(order)]


def cluster(points: np.ndarray, reach: float) -> np.ndarray:
    """Joins points that are within `reach` in every column, directly or through others."""
    distinct = number_rows(*points.T)
    return _single_linkage(points[np.unique(distinct, return_index=True)[1]], reach)[distinct]


def _single_linkage(points: np.ndarray, reach: float) -> np.ndarray:
    """Never lists every close pair, since a plant's batches are all close together."""
    count = len(points)
    near = KDTree(points).query(points, k=NEIGHBOURS, p=np.inf, distance_upper_bound=reach)[1]
    rows, ranks = np.nonzero(near < count)
    clusters = components(count, rows, near[rows, ranks])
    # Only a link between two points that both ran out of neighbours can have been missed. Any two clusters
    # differ in some bit of their numbers, so searching across each bit in turn finds such a link.
    crowded = np.flatnonzero(near[:, -1] < count)
    while True:
        numbers = number_rows(clusters[crowded])
        links = [np.empty((2, 0), dtype=int)]
        for bit in range(int(numbers.max(initial=0)).bit_length()):
            side = (numbers >> bit) % 2 == 1
            ones, zeros = crowded[side], crowded[~side]
            found = KDTree(points[ones]).query(points[zeros], p=np.inf, distance_upper_bound=reach)[1]
            linked = found < len(ones)
            links.append(clusters[np.array([zeros[linked], ones[found[linked]]])])
        starts, ends = np.hstack(links)
        if not len(starts):
            return clusters
        clusters = components(count, starts, ends)[clusters]


def components(count: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    graph = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(count, count))
    return connected_components(graph, directed=False)[1]
