"""Learning a whole curve over age for each mix, which is easy to keep from falling."""

from typing import Self

import numpy as np

from pozzolan.learn.training import Training
from pozzolan.record import Array, Record

MAX_KNOTS = 14


class Ages(Record):
    """Curves are straight between `knots` of the feature in `column`, and level beyond them.

    A table without an age has one knot.
    """

    column: int | None
    knots: Array
    rising: bool

    @classmethod
    def fit(cls, training: Training) -> Self:
        column = training.features.column_of(training.data.schema.age)
        knots = np.zeros(1) if column is None else np.unique(training.F[:, column])
        if len(knots) > MAX_KNOTS:
            knots = np.linspace(knots[0], knots[-1], MAX_KNOTS)
        return cls(column=column, knots=knots, rising=training.rising is not None)

    def split(self, F: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The features with the age taken out, and each row's share in each knot."""
        if self.column is None:
            return F, np.ones((len(F), 1))
        steps = np.arange(len(self.knots))
        place = np.interp(F[:, self.column], self.knots, steps)
        ageless = F.copy()
        ageless[:, self.column] = 0
        return ageless, np.maximum(1 - np.abs(place[:, None] - steps), 0)

    def read(self, curves: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Each row's curve at its own age. A dip is levelled half from either side."""
        if self.rising:
            from_above = np.minimum.accumulate(curves[:, ::-1], axis=1)[:, ::-1]
            curves = (np.maximum.accumulate(curves, axis=1) + from_above) / 2
        return np.einsum("ik,ik->i", curves, shares)
