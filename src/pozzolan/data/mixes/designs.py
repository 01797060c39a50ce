"""Batches of one design, whose amounts scatter around it, as against the steps of a series."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from pozzolan.data.mixes.clusters import cluster, keep_only, number_rows
from pozzolan.data.schema import Column, Role

WEIGHING = 0.04  # between two batches that are each within 2% of their design
# How many times as much a plant may move these between batches, for wet aggregates and to hold the slump.
ADJUSTED = {
    Role.WATER: 8,
    Role.ADMIXTURE: 12,
    Role.FINE_AGGREGATE: 2.5,
    Role.COARSE_AGGREGATE: 1.5,
    Role.AGGREGATE: 2,
}
# The rest were set on simulated plants and on real series, as in tests/data/test_designs.py.
WIDEST = 0.6  # a design's standard deviation, as a share of the reach
TIGHT = 0.2  # the same, for scatter that is finer than the steps of any series
IN_STEP = 0.98  # the correlation of amounts that change together along a series
APART = 2.5  # how much further a batch is from the next design than from its own
MANY = 5  # batches of one design, which chance does not bring together


def relative(amounts: np.ndarray) -> np.ndarray:
    """Amounts on a scale where a step of 0.01 is 1% of a large one, and more of one near zero."""
    known = pd.DataFrame(amounts)
    # Where a column is centred on zero, only its spread says what a small difference is.
    floor = known.std(ddof=0).to_numpy() * np.where(known.min() < 0, 4, 0.5)
    return np.arcsinh(amounts / np.where(floor > 0, floor, 1))


def as_weighed(amounts: np.ndarray) -> np.ndarray:
    """Points that are within 1 of each other, in every amount, if they may be batches of one design."""
    return np.nan_to_num(relative(amounts), nan=-100) / WEIGHING


def as_adjusted(columns: Sequence[Column], amounts: np.ndarray) -> np.ndarray:
    """The same, with room for what a plant changes from batch to batch."""
    return as_weighed(amounts) / [ADJUSTED.get(column.role, 1) if column.role else 1 for column in columns]


def find_designs(points: np.ndarray, telling: np.ndarray | None = None) -> np.ndarray:
    """A number for each of these distinct points, shared by those that scatter around one design.

    A few points are taken for batches only if one of the `telling` columns scatters too.
    """
    groups = find_clumps(points)
    return keep_only(groups, _scatters(points, groups, telling)[groups])


def find_clumps(points: np.ndarray) -> np.ndarray:
    """Groups of points that are close enough to be of one design, whether they scatter or not."""
    # Snapping to a grid turns a plant's thousands of batches into a few points to link.
    return _split_wide(points, cluster(np.round(points * 4) / 4, 1 + 1e-6))


def clear_designs(points: np.ndarray, designs: np.ndarray) -> np.ndarray:
    """Only the designs that are clear clumps, and not neighbours by chance in a crowded table."""
    sizes = np.bincount(designs)
    is_usual = np.sum(sizes[designs] > 1) >= max(MANY, len(points) / 2)
    kept = sizes[designs] >= (2 if is_usual else 2 * MANY)
    rows = np.flatnonzero(kept)[:: kept.sum() // 2000 + 1]
    if len(rows):
        centres, own = _means(points, designs), designs[rows]
        # From the centre of the design's other batches, since a batch pulls the centre towards itself.
        inside = abs(points[rows] - centres[own]).max(axis=1) * sizes[own] / (sizes[own] - 1)
        gaps, found = KDTree(centres).query(points[rows], k=2, p=np.inf)
        outside = np.where(found[:, 0] == own, gaps[:, 1], gaps[:, 0])
        kept &= np.mean(outside > APART * inside) > 0.5
    return keep_only(designs, kept)


def _means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums = np.column_stack([np.bincount(groups, column) for column in values.T])
    return sums / np.bincount(groups)[:, None]


def _split_wide(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Cuts chains of neighbouring designs where they are thinnest, until each part could be one design."""
    groups, rows = groups.copy(), np.arange(len(points))
    while len(rows):
        parts = pd.factorize(groups[rows])[0]
        offsets = points[rows] - _means(points[rows], parts)[parts]
        deviations = np.sqrt(_means(offsets**2, parts))
        widest, width = deviations.argmax(axis=1)[parts], deviations.max(axis=1)[parts]
        values = offsets[np.arange(len(rows)), widest] / np.maximum(width, WIDEST)
        order = np.lexsort((values, parts))
        order = order[width[order] > WIDEST]
        if not len(order):
            break
        rows, parts, values = rows[order], parts[order], values[order]
        # The gap from each point to one a little further on. Wide gaps near the middle score best.
        last = np.searchsorted(parts, parts, side="right") - 1
        further = values[np.minimum(np.arange(len(rows)) + np.bincount(parts)[parts] // 50 + 1, last)]
        middles = (values + further) / 2
        scores = pd.Series((further - values) * np.exp(-np.minimum(middles**2, 50)))
        cuts = middles[scores.groupby(parts).transform("idxmax").to_numpy()]
        groups[rows] = groups.max() + 1 + 2 * parts + (values > cuts)
    return number_rows(groups)


def _scatters(points: np.ndarray, groups: np.ndarray, telling: np.ndarray | None) -> np.ndarray:
    """Whether each group is scattered: three amounts or more take many values, and not in step."""
    sizes = np.bincount(groups)
    levels = pd.DataFrame(points).groupby(groups).nunique().to_numpy()
    offsets = points - _means(points, groups)[groups]
    # Amounts that are logged to the kilogram take only a few values when they are weighed well.
    is_rounded = (sizes > MANY)[:, None] & (levels > 2) & (np.sqrt(_means(offsets**2, groups)) < TIGHT)
    is_free = is_rounded | (levels > np.clip(sizes / 2, 1, MANY)[:, None])
    offsets *= is_free[groups]
    deviations = np.sqrt(_means(offsets**2, groups))
    scores = offsets / np.maximum(deviations, 1e-12)[groups]
    lead = scores[np.arange(len(points)), deviations.argmax(axis=1)[groups]]
    follows = abs(_means(scores * lead[:, None], groups)) > IN_STEP
    is_series = (sizes > 2) & (follows | ~is_free).all(axis=1)
    if telling is not None:
        is_series |= (sizes < MANY) & ~is_free[:, telling].any(axis=1)
    return (is_free.sum(axis=1) >= 3) & ~is_series
