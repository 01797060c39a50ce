"""The scale on which learners see a numeric target."""

import math
from typing import Self

import numpy as np

from pozzolan.record import Record


class Scale(Record):
    """The target, or its square root, standardised. Scatter grows with strength, and the root evens it.

    What comes back is never above `ceiling`, nor, from the root, below 0.
    """

    root: bool
    mean: float
    sd: float
    ceiling: float = math.inf

    @classmethod
    def fit(cls, y: np.ndarray, engineered: bool, ceiling: float = math.inf) -> Self:
        if not engineered:
            return cls(root=False, mean=0, sd=1)
        root = bool(y.min() >= 0)
        values = np.sqrt(y) if root else y
        return cls(root=root, mean=values.mean(), sd=values.std() or 1, ceiling=ceiling)

    def forward(self, y: np.ndarray) -> np.ndarray:
        return ((np.sqrt(y) if self.root else y) - self.mean) / self.sd

    def back(self, z: np.ndarray) -> np.ndarray:
        values = z.astype(float) * self.sd + self.mean
        return np.minimum(np.maximum(values, 0) ** 2 if self.root else values, self.ceiling)

    def around(self, y: np.ndarray, half: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The interval that reaches `half` to either side of `y` on this scale, in the target's unit."""
        z = self.forward(y)
        return self.back(z - half), self.back(z + half)
