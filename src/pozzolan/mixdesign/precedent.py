"""Keeping new mixes among tested ones of their kind, and no harder to mix than one of those."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.materials.proportions import NAMES, TestedProportions, kinds, proportions
from pozzolan.data.schema import BINDERS, Role
from pozzolan.mixdesign.checks import Check
from pozzolan.mixdesign.request import Span

# How much drier than its precedent a mix may be. Each is about what batching itself varies by.
LESS_WATER = 5  # kg/m3
LOWER_WATER_BINDER = 0.02
LESS_PLASTICIZER = 0.1  # points of % of the binder
LESS_ACTIVATOR = 1  # the same
# A precedent may be as far as most tested mixes are from their neighbours, so a sparse series has no gaps.
USUAL_QUANTILE = 0.75
FEWEST_STEPS, MOST_STEPS = 1, 2.5
NEIGHBOURS = 30
ROUNDING = 0.01  # of a proportion that a series held fixed


@dataclass(frozen=True, eq=False)
class Precedents:
    """A mix's precedent is one of `kin` within `reach` steps in every proportion.

    With `for_workability`, it also has no more water, plasticizer or activator than the mix.
    """

    kin: Dataset
    tested: TestedProportions
    reach: float
    for_workability: bool = True

    @classmethod
    def among(cls, kin: Dataset, parts: Ingredients, for_workability: bool = True) -> Self:
        tested = TestedProportions(parts, kin.X)
        reach = np.clip(tested.spacing(USUAL_QUANTILE), FEWEST_STEPS, MOST_STEPS)
        return cls(kin, tested, reach, for_workability)

    def find(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each mix's best precedent in `kin`, and its stretch, which is at most 1 where it is a true one."""
        parts = self.tested.parts
        steps, rows = self.tested.nearest(proportions(parts, X), kinds(parts, X), NEIGHBOURS)
        stretch = steps / self.reach
        if self.for_workability:
            stretch = np.maximum(stretch, (self._wetness[rows] - _wetness(parts, X)[:, None]).max(axis=2))
        best = np.arange(len(X)), stretch.argmin(axis=1)
        return rows[best], stretch[best]

    def near_one(self, X: np.ndarray) -> Check:
        wetness = " that was cast with no more water, w/b and plasticizer" if self.for_workability else ""
        failure = f"None is close to a tested mix of its kind{wetness}."
        return Check("The stretch from a precedent", self.find(X)[1], Span(high=1), failure)

    def within_ranges(self, X: np.ndarray) -> Iterator[Check]:
        """No proportion goes beyond what mixes of the same kind have had."""
        parts = self.tested.parts
        values, (low, high) = proportions(parts, X), self.tested.ranges(kinds(parts, X))
        slack = np.maximum(ROUNDING * high - (high - low) / 2, 1e-9)
        for name, *columns in zip(NAMES, values.T, (low - slack).T, (high + slack).T, strict=True):
            yield Check(f"To be as tested, the {name}", columns[0], Span(*columns[1:]))

    @cached_property
    def _wetness(self) -> np.ndarray:
        return _wetness(self.tested.parts, self.kin.X)


def _wetness(parts: Ingredients, X: np.ndarray) -> np.ndarray:
    """What makes a mix flow, each in units of its tolerance.

    Fillers need wetting as binders do, so the ratios are taken with and without them. One plasticizer
    cannot stand in for another, so each counts alone as well as in the sum.
    """
    masses, water = parts.masses(X), parts.total(X, Role.WATER)[:, None]
    doses = np.column_stack([masses[:, parts.plasticizers], masses @ parts.plasticizers])
    liquids = [
        water / LOWER_WATER_BINDER,
        100 * doses / LESS_PLASTICIZER,
        100 * (masses @ parts.activators) / LESS_ACTIVATOR,
    ]
    powders = (np.maximum(masses @ parts.having(*roles), 1) for roles in (BINDERS, (*BINDERS, Role.FILLER)))
    ratios = (np.column_stack(liquids) / powder[:, None] for powder in powders)
    return np.column_stack([water / LESS_WATER, *ratios])
