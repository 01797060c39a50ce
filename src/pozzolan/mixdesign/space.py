"""The mixes that may be proposed, and how any row of numbers is made into one."""

from dataclasses import dataclass

import numpy as np

from pozzolan.data.columns.formula import Formula
from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import AGGREGATES, BINDERS, Role
from pozzolan.mixdesign.request import Span


@dataclass(frozen=True, eq=False)
class Space:
    """Each input lies from `low` to `high`, which are equal for one that is held, in multiples of `steps`.

    An ingredient is either absent or at its `least` tested dose or more. `solids` is the volume to be
    filled, in cubic metres, give or take `leeway`, beside `air` in %.
    `kin` are the tested mixes of the same kind and age.
    """

    ingredients: Ingredients
    low: np.ndarray
    high: np.ndarray
    least: np.ndarray
    steps: np.ndarray
    formulas: tuple[Formula, ...]
    solids: float
    air: float
    water_binder: Span
    replacement: Span
    kin: Dataset
    leeway: float = 0

    @property
    def free(self) -> np.ndarray:
        return self.high > self.low

    def repair(self, X: np.ndarray) -> np.ndarray:
        """Mixes near these rows that can be weighed out and, where the bounds allow, fill the volume."""
        X = np.clip(np.where(np.isnan(X), self.low, X), self.low, self.high)
        X = np.where(self.least > X, np.where(self.least / 2 <= X, self.least, 0), X)
        self._keep_ratios(X)
        stone = self.ingredients.having(*AGGREGATES)
        # The aggregates take up the slack, and the paste whatever they cannot.
        for which in (stone, ~stone):
            gap = self.solids - self.ingredients.volume(X)
            self._move(X, which, self.ingredients.bulks, gap - gap.clip(-self.leeway, self.leeway))
        X = np.where(self.free, (np.round(X / self.steps) * self.steps).round(9), X)
        return self.derive(X)

    def derive(self, X: np.ndarray) -> np.ndarray:
        for formula in self.formulas:
            formula.apply(X)
        return X

    def _keep_ratios(self, X: np.ndarray) -> None:
        parts = self.ingredients
        cement, binder = parts.having(Role.CEMENT), parts.total(X, *BINDERS)
        replaced = parts.replacement(X)
        shift = binder * (np.clip(replaced, *self.replacement) - replaced) / 100
        self._move(X, cement, 1, -shift)
        self._move(X, parts.having(*BINDERS) & ~cement, 1, shift)
        ratio = parts.water_binder(X)
        water = parts.total(X, *BINDERS) * (np.clip(ratio, *self.water_binder) - ratio)
        self._move(X, parts.having(Role.WATER), 1, water)

    def _move(self, X: np.ndarray, which: np.ndarray, per_kg: np.ndarray | float, change: np.ndarray) -> None:
        """Changes a sum over some ingredients, each in proportion to its room. Absent ones stay absent."""
        at = self.ingredients.positions
        bound = np.where(change[:, None] > 0, self.high[at], np.maximum(self.low, self.least)[at])
        room = (bound - X[:, at]) * which * (X[:, at] > 0)
        reach = (room * self.ingredients.factors(X) * per_kg).sum(axis=1)
        X[:, at] += room * np.clip(change / np.where(reach == 0, np.inf, reach), 0, 1)[:, None]
