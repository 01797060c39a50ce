"""What the tested mixes nearest to a new one measured, at one age."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from pozzolan.data.dataset import Dataset
from pozzolan.mixdesign.checks import Check
from pozzolan.mixdesign.request import Span
from pozzolan.models.domain import Domain

NEIGHBOURS = 3  # so that one lucky result does not carry a proposal


@dataclass(frozen=True, eq=False)
class Evidence:
    """`tested` are the mixes of the right kind with their results at that age, which `when` puts in words."""

    tested: Dataset
    domain: Domain
    when: str

    def nearest(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each mix, the distances to the few nearest of `tested`, and their rows."""
        ranks = list(range(1, min(NEIGHBOURS, len(self.tested)) + 1))
        return self._tree.query(self.domain.features.transform(X), ranks)

    def is_near(self, X: np.ndarray) -> Check:
        failure = f"None is close to a mix of its kind that was tested{self.when}."
        return Check("The distance", self.nearest(X)[0][:, 0], Span(high=self.domain.reach), failure)

    def bears_out(self, X: np.ndarray, strength: float, retained: float) -> Check:
        """The nearest mix reached the strength, and so did the nearest few, weighted by their nearness.

        A new mix keeps the share `retained` of their strength.
        """
        distances, rows = self.nearest(X)
        results = retained * self.tested.y[rows]
        around = np.average(results, axis=1, weights=1 / (distances + 1e-9))
        name = f"What the nearest tested mixes measured{self.when}"
        return Check(name, np.minimum(results[:, 0], around.round(9)), Span(strength))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.domain.features.transform(self.tested.X))
