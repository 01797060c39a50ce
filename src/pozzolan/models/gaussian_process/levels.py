"""The values at which each feature was tested, and the ways in which a Gaussian process may view it."""

from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

LEVELS = 300  # fine enough to tell apart amounts that differ by 1 kg in a range of 300
RANK_BLUR = 15  # levels, or 5% of the tested range: a sweep shows no kink at a tested value

Warp = Literal["none", "rank", "stretch_low", "stretch_high", "smooth_rank"]


class Levels:
    """An even grid over the tested range of each standardised feature, with a spare level at either end.

    `owners` is the feature that each level belongs to.
    """

    def __init__(self, mixes: np.ndarray) -> None:
        self.low, self.high = mixes.min(axis=0), mixes.max(axis=0)
        self.step = (self.high - self.low) / (LEVELS - 3) + 1e-12
        self.owners = np.repeat(np.arange(mixes.shape[1]), LEVELS)
        self._mixes = mixes

    def shares(self, F: np.ndarray) -> sparse.csr_array:
        """Each row's share in the two levels around each of its values."""
        below, past = self._locate(F)
        shares, levels = np.hstack([1 - past, past]), np.hstack([below, below + 1])
        starts = np.arange(len(F) + 1) * levels.shape[1]
        return sparse.csr_array((shares.ravel(), levels.ravel(), starts), (len(F), len(self.owners)))

    def warp(self, F: np.ndarray, warp: Warp) -> np.ndarray:
        """Every warp rises with the feature, and keeps it centred near 0 with a spread near 1."""
        match warp:
            case "rank":
                below, past = self._locate(F)
                return (1 - past) * self._ranks[below] + past * self._ranks[below + 1]
            case "smooth_rank":
                below, past = self._locate(F)
                beyond = F - F.clip(self.low - self.step, self.high + self.step)
                ranks = (1 - past) * self._smooth_ranks[below] + past * self._smooth_ranks[below + 1]
                return ranks + beyond
            case "stretch_low":
                return 2.5 * np.log((1 + np.maximum(F - self.low, 0)) / (1 - self.low))
            case "stretch_high":
                return -4 * np.log((2 + np.maximum(self.high - F, 0)) / (2 + self.high))
            case "none":
                return F

    @cached_property
    def _ranks(self) -> np.ndarray:
        grids = self.low + self.step * np.arange(-1, LEVELS - 1)[:, None]
        return np.concatenate([_rank(*each) for each in zip(grids.T, self._mixes.T, strict=True)])

    @cached_property
    def _smooth_ranks(self) -> np.ndarray:
        return gaussian_filter1d(self._ranks.reshape(-1, LEVELS), RANK_BLUR, mode="nearest").ravel()

    def _locate(self, F: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        place = np.clip((F - self.low) / self.step + 1, 0, LEVELS - 1)
        below = np.minimum(place.astype(int), LEVELS - 2)
        return below + LEVELS * np.arange(F.shape[1]), place - below


def _rank(grid: np.ndarray, tested: np.ndarray) -> np.ndarray:
    values, counts = np.unique(tested, return_counts=True)
    ranks = counts.cumsum() - counts / 2 - len(tested) / 2
    return np.interp(grid, values, ranks / (np.sqrt(counts @ ranks**2 / len(tested)) or 1))
