"""The Gaussian process as release 0.1.0 stored it. It predicts, and is no longer fitted."""

from functools import cached_property

import numpy as np

from pozzolan.models.curves import Ages
from pozzolan.models.gaussian_process.kernels import BLOCK_CELLS, distance_blocks, smooth
from pozzolan.models.gaussian_process.levels import Levels, Warp
from pozzolan.record import Array, Record


class View(Record):
    """One process's smooth, rough and linear terms, on features seen through its `warp`."""

    warp: Warp
    lengths: Array
    weights: Array
    slopes: Array


class StoredProcess(Record):
    """A mix's curve is the `mean` curve, plus the `effects` of its levels, plus what each view adds.

    `mixes` are the tested ones, in the `columns` that vary between them, standardised once more so that a
    mix tested at many ages counts once.
    """

    ages: Ages
    columns: Array
    centre: Array
    spread: Array
    mixes: Array
    mean: Array
    effects: Array
    views: tuple[View, ...]

    def predict(self, F: np.ndarray) -> np.ndarray:
        F, shares = self.ages.split(F)
        F = (F[:, self.columns] - self.centre) / self.spread
        curves = self.mean + self._levels.shares(F) @ self.effects
        for view, tested in zip(self.views, self._tested, strict=True):
            points = self._levels.warp(F, view.warp)
            curves += points @ view.slopes
            for kernel, length, weights in zip(
                (smooth, _matern_one_half), view.lengths, view.weights, strict=True
            ):
                blocks = distance_blocks(points / length, tested / length, BLOCK_CELLS // len(tested))
                curves += np.concatenate([kernel(block) @ weights for block in blocks])
        return self.ages.read(curves, shares)

    @cached_property
    def _levels(self) -> Levels:
        return Levels(self.mixes)

    @cached_property
    def _tested(self) -> list[np.ndarray]:
        return [self._levels.warp(self.mixes, view.warp) for view in self.views]


def _matern_one_half(r: np.ndarray) -> np.ndarray:
    return np.exp(-r)
