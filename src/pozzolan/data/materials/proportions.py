"""The proportions that make a mix what it is, and how far a mix lies from tested ones of its kind in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import AGGREGATES, BINDERS, Role

# Each proportion, with the change that counts as one step: a share of its value, plus an amount. A step is
# about what a laboratory would change between two trial mixes of one series.
STEPS = {
    "w/b": (0.10, 0.002),
    "water (kg/m3)": (0.10, 1),
    "paste volume (l/m3)": (0.10, 1),
    "plasticizer (% of binder)": (0.30, 0.12),
    "cement (kg/m3)": (0.20, 10),
    "replacement (% of binder)": (0.05, 10),
    "activator (% of binder)": (0.15, 0.5),
    "sand (% of aggregate)": (0.05, 4),
}
NAMES = tuple(STEPS)
_SHARES, _AMOUNTS = np.array(list(STEPS.values())).T
# Mixes of two kinds are at least this many steps apart, which no two of one kind are.
OTHER_KIND = 1000.0


def proportions(parts: Ingredients, X: np.ndarray) -> np.ndarray:
    """A column for each of `NAMES`."""
    masses = np.maximum(parts.masses(X), 0)
    binder = np.maximum(masses @ parts.having(*BINDERS), 1)
    water, stone = masses @ parts.having(Role.WATER), parts.having(*AGGREGATES)
    cement = masses @ parts.having(Role.CEMENT)
    return np.column_stack(
        [
            water / binder,
            water,
            1000 * masses @ (parts.likely_bulks * ~(stone | parts.having(Role.FIBRE))),
            100 * (masses @ parts.plasticizers) / binder,
            cement,
            100 * np.maximum(1 - cement / binder, 0),
            100 * (masses @ parts.activators) / binder,
            100 * (masses @ parts.having(Role.FINE_AGGREGATE)) / np.maximum(masses @ stone, 1),
        ]
    )


def kinds(parts: Ingredients, X: np.ndarray) -> np.ndarray:
    """A number that mixes share when they agree in having coarse aggregate, fibres, cement and activator."""
    marks = [parts.having(role) for role in (Role.COARSE_AGGREGATE, Role.FIBRE, Role.CEMENT)]
    present = (X[:, parts.positions] > 0) @ np.array([*marks, parts.activators]).T
    return present @ 2 ** np.arange(present.shape[1])


def in_steps(values: np.ndarray) -> np.ndarray:
    """Proportions on a scale where 1 is a step, whatever their size."""
    return np.log(values + _AMOUNTS / _SHARES) / _SHARES


@dataclass(frozen=True, eq=False)
class TestedProportions:
    """The proportions of the rows `X`. Two mixes are as far apart as their most different proportion."""

    parts: Ingredients
    X: np.ndarray

    @cached_property
    def values(self) -> np.ndarray:
        return proportions(self.parts, self.X)

    def nearest(self, values: np.ndarray, kind: np.ndarray, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """For each mix, the steps to the `count` nearest rows, and those rows."""
        ranks = list(range(1, min(count, len(self.X)) + 1))
        return self._tree.query(_place(values, kind), ranks, p=np.inf)

    def ranges(self, kind: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each mix, the least and greatest proportions of its kind, or of all if that is untested."""
        low, high = self._ranges
        return low[kind], high[kind]

    def spacing(self, quantile: float) -> float:
        """The steps within which this share of the rows have another of their kind."""
        gaps = self._tree.query(self._tree.data, [2], p=np.inf)[0]
        gaps = gaps[gaps < OTHER_KIND]
        return float(np.quantile(gaps, quantile, method="higher")) if len(gaps) else 0

    @cached_property
    def _kinds(self) -> np.ndarray:
        return kinds(self.parts, self.X)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(_place(self.values, self._kinds))

    @cached_property
    def _ranges(self) -> tuple[np.ndarray, np.ndarray]:
        every_kind = range(kinds(self.parts, np.ones_like(self.X[:1]))[0] + 1)
        groups = [self.values[self._kinds == kind] for kind in every_kind]
        groups = [group if len(group) else self.values for group in groups]
        return np.array([each.min(axis=0) for each in groups]), np.array(
            [each.max(axis=0) for each in groups]
        )


def _place(values: np.ndarray, kind: np.ndarray) -> np.ndarray:
    return np.column_stack([in_steps(values), OTHER_KIND * kind])
