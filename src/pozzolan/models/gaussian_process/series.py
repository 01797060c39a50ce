"""Which tested mixes a new one belongs with, going by the values that they have in common.

A series keeps most amounts exactly as they are and varies a few, and all its results share an offset. A new
mix takes the offset of the tested mixes with which it has most values in common. One input is outvoted by
the others, so sweeping it shows no bump at the tested values.
"""

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

from pozzolan.models.gaussian_process.kernels import BLOCK_CELLS
from pozzolan.models.gaussian_process.levels import LEVELS

# Chosen on the tables of docs/benchmarks.md. Halving or doubling the first two moves the error by about 1%.
SAME_VALUE = 0.03  # values this many standard deviations apart count as half the same
SHARPNESS = 40  # how strongly the tested mixes with most values in common outweigh the rest
UNSHARED_LIMIT = 0.8  # a mix that differs from each tested one in a larger share of values is in no series
# An effect that goes with a value may be the value's own or its series'. Half each did best.
TREND_SHARE = 0.5
TREND_BLUR = 12  # levels, or 4% of a feature's tested range


def smooth_trends(at_levels: sparse.csr_array, effects: np.ndarray) -> np.ndarray:
    """The part of the levels' `effects` that changes smoothly along each feature, as a curve for each level.

    Effects are averaged over nearby tested values, and joined by straight lines whose corners are rounded.
    """
    counts, grid = at_levels.sum(axis=0).reshape(-1, LEVELS), np.arange(LEVELS)
    # A value between two levels gives each a part of its effect.
    neighbours = sparse.tril(sparse.triu(at_levels.T @ at_levels, -1), 1)
    at_values = (neighbours @ effects).reshape(len(counts), LEVELS, -1)
    totals, weights = (
        gaussian_filter1d(each, TREND_BLUR, axis=1, mode="constant") for each in (at_values, counts)
    )
    lines = np.empty_like(totals)
    for feature, tested in enumerate(counts > 1e-6):
        for knot, means in enumerate(totals[feature, tested].T / weights[feature, tested]):
            lines[feature, :, knot] = np.interp(grid, grid[tested], means)
    return TREND_SHARE * gaussian_filter1d(lines, TREND_BLUR / 2, axis=1, mode="nearest").reshape(
        effects.shape
    )


def series_weights(points: np.ndarray, tested: np.ndarray, allowed: np.ndarray | bool) -> np.ndarray:
    """Each point's weight on each `allowed` tested mix. Their sum is its chance of being in a series."""
    left, right = ((each.T / SAME_VALUE).astype(np.float32, order="C") for each in (points, tested))
    shared = np.zeros((len(points), len(tested)), dtype=np.float32)
    together = max(1, BLOCK_CELLS // shared.size)  # so that a few rows take all features in one step
    for start in range(0, len(left), together):
        steps = left[start : start + together, :, None] - right[start : start + together, None]
        steps *= steps
        steps += 1
        for alike in np.reciprocal(steps, out=steps):
            shared += alike
    odds = (allowed * np.exp(SHARPNESS * (shared / len(left) - 1 + UNSHARED_LIMIT))).astype(float)
    return odds / (1 + odds.sum(axis=1, keepdims=True))
