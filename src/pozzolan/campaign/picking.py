"""Three ways to fill a round, one mix at a time, so that each adds to those before it.

Each takes `alike`, which marks the pairs of options that are too similar to be cast together, and the
options that are `taken` already.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

# A test's scatter, as a share of its forecast's variance, below which no mix is taken to settle another.
LEAST_SCATTER = 0.05
ROUNDING = 0.001  # of an input's greatest value, which is finer than a laboratory weighs
BEST_FEW, GAIN_WEIGHT = 4, 0.25  # round values, by judgement


def are_copies(X: np.ndarray) -> np.ndarray:
    """For each pair of mixes, whether they differ only by rounding, as those in a made-up list may."""
    scaled = np.nan_to_num(X) / np.fmax(np.fmax.reduce(abs(X)), 1e-12)
    return cdist(scaled, scaled, "chebyshev") < ROUNDING


def prizes(gains: np.ndarray) -> np.ndarray:
    """What each option is worth in each draw: 1 if it is among the best, and a little for its gain.

    A search ends at a mix that is about the best there is. Expected gain alone favours sure but small steps.
    """
    among_best = np.sort(gains, axis=1)[:, -min(BEST_FEW, gains.shape[1]), None]
    return ((gains >= among_best) & (gains > 0)) + GAIN_WEIGHT * gains / (gains.max(axis=1).mean() or 1)


def by_prize(prize: np.ndarray, bar: np.ndarray, count: int, alike: np.ndarray) -> list[int]:
    """Greedy batch expected improvement. It stops short when no option would improve in any draw.

    `prize` has each option's worth in each draw, and `bar` that of the best waiting mix.
    """
    picks: list[int] = []
    while len(picks) < count:
        merit = np.maximum(prize - bar[:, None], 0).mean(axis=0) * ~alike[picks].any(axis=0)
        if not merit.any():
            break
        picks.append(int(merit.argmax()))
        bar = np.maximum(bar, prize[:, picks[-1]])
    return picks


def by_lesson(draws: np.ndarray, taken: Sequence[int], count: int, alike: np.ndarray) -> list[int]:
    """The options whose results would most reduce the variance of all others. `draws` are by outcome."""
    covariances = np.array([np.atleast_2d(np.cov(each.T)) for each in draws])
    covariances /= np.maximum(covariances.diagonal(0, 1, 2).mean(axis=1), 1e-12)[:, None, None]
    picks: list[int] = []
    for turn in range(len(taken) + count):
        own = covariances.diagonal(0, 1, 2)
        variances = own + LEAST_SCATTER
        lessons = (((covariances**2).sum(axis=1) - own**2) / variances).sum(axis=0)
        if (is_barred := alike[picks].any(axis=0)).all() and turn >= len(taken):
            break
        picks.append(taken[turn] if turn < len(taken) else int(np.where(is_barred, -1, lessons).argmax()))
        shared = covariances[:, picks[-1]]
        covariances = covariances - shared[:, :, None] * shared[:, None] / variances[:, picks[-1], None, None]
    return picks[len(taken) :]


def by_distance(points: np.ndarray, taken: np.ndarray, count: int) -> list[int]:
    """Again and again the point furthest from all before it, from the most central if none is `taken`."""
    picks = [] if len(taken) else [int(np.linalg.norm(points - points.mean(axis=0), axis=1).argmin())]
    gaps = cdist(points, np.vstack([taken, points[picks]])).min(axis=1)
    while len(picks) < count and gaps.max() > 0:
        picks.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[picks[-1]], axis=1))
    return picks
