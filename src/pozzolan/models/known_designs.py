"""A plant's designs as points, among which a new batch finds its own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from pozzolan.data.mixes.batch_tests import amount_positions
from pozzolan.data.mixes.clusters import link, number_rows
from pozzolan.data.schema import Role, Schema

# A batch is of a design if each amount is within so many of its deviations, plus a share for rounding.
DEVIATIONS, ROUNDING = 5, 0.015
GAP = 2.5  # deviations with no batch in them, which part two designs
FEWEST = 5  # tests on either side of such a gap
_APART = 1000  # a distance that no amounts reach, for a different label or a blank


@dataclass(frozen=True, eq=False)
class _Space:
    """The inputs that make a design, on a scale where 0.01 is 1% of a large amount."""

    positions: list[int]
    floors: np.ndarray
    is_label: list[bool]
    is_dosed: np.ndarray

    @classmethod
    def of(cls, schema: Schema, X: np.ndarray, mixes: np.ndarray) -> Self:
        """The amounts, and the other inputs that never change within a mix."""
        is_fixed = pd.DataFrame(X).groupby(mixes).nunique().max().to_numpy() <= 1
        amounts = [i for i in amount_positions(schema) if not schema.inputs[i].categories]
        positions = [i for i in schema.composition if i in amounts or is_fixed[i]] or [0]
        columns, floors = (
            [schema.inputs[i] for i in positions],
            np.nan_to_num(abs(X[:, positions])).max(axis=0) / 5,
        )
        is_dosed = np.array([column.role == Role.ADMIXTURE for column in columns])
        return cls(
            positions, np.where(floors > 0, floors, 1), [bool(c.categories) for c in columns], is_dosed
        )

    def points(self, X: np.ndarray) -> np.ndarray:
        values = X[:, self.positions]
        return np.nan_to_num(
            np.where(self.is_label, values * _APART, np.arcsinh(values / self.floors)), nan=-_APART
        )


@dataclass(frozen=True, eq=False)
class KnownDesigns:
    """`of_test` numbers each training test's design. A batch of one is within its `tolerances`."""

    space: _Space
    of_test: np.ndarray
    centres: np.ndarray
    tolerances: np.ndarray

    @classmethod
    def find(cls, schema: Schema, X: np.ndarray, mixes: np.ndarray) -> Self:
        """Two close designs are one mix, which is safe for testing. Here each needs a strength of its own."""
        space, designs = _Space.of(schema, X, mixes), number_rows(mixes)
        points = space.points(X)
        usual = np.median(_centres_and_spreads(points, designs)[1], axis=0)
        for values, spread in zip(points.T[~space.is_dosed], usual[~space.is_dosed], strict=True):
            parts = link(designs, values, max(GAP * spread, ROUNDING))
            sizes = pd.Series(np.bincount(parts)[parts])
            largest = parts[sizes.groupby(designs).transform("idxmax")]
            designs = number_rows(np.where(sizes >= FEWEST, parts, largest))
        centres, spreads = _centres_and_spreads(points, designs)
        return cls(space, designs, centres, DEVIATIONS * np.maximum(spreads, usual) + ROUNDING)

    def nearest(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's nearest design, the largest share by which it differs, and whether it is its batch."""
        points, unit = self.space.points(X), np.median(self.tolerances, axis=0)
        designs = KDTree(self.centres / unit).query(points / unit)[1]
        gaps = abs(points - self.centres[designs])
        changes = gaps[:, ~self.space.is_dosed].max(axis=1, initial=0)
        return designs, changes, (gaps <= self.tolerances[designs]).all(axis=1)


def _centres_and_spreads(points: np.ndarray, designs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By medians, since a blank or a slip is far from the rest. 1.48 makes a standard deviation."""
    centres = pd.DataFrame(points).groupby(designs).median().to_numpy()
    return centres, 1.48 * pd.DataFrame(abs(points - centres[designs])).groupby(designs).median().to_numpy()
