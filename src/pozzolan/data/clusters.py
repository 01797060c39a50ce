"""Grouping rows that are equal, or that a chain of near neighbours links."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

NEIGHBOURS = 6


def number_rows(*columns: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the distinct rows of these columns, in sorted order. Blanks are equal."""
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.groupby(list(frame), dropna=False).ngroup().to_numpy()


def cluster(points: np.ndarray, reach: float) -> np.ndarray:
    """Single linkage that never lists every close pair, since a plant's batches are all close together."""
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
