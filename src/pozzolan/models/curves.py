"""Learning a whole curve over age for each mix, which is easy to keep from falling."""

from collections.abc import Callable
from typing import Self

import numpy as np

from pozzolan.models.training import Training
from pozzolan.models.trend import ridge
from pozzolan.record import Array, Record

MAX_KNOTS = 14  # enough for each age of the UCI table. More would cost time in every prediction.
# How a mix's departure from the usual curve carries over to other ages: most of it lasts, and some fades.
# Round figures, which no benchmark tests one by one.
LASTING, FADING_SPAN, SCATTER = 0.7, 2.0, 0.03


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

    def complete(self, F: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each distinct mix's features and its whole curve, though it was tested at only some ages."""
        ageless, shares = self.split(F)
        mixes, which = np.unique(ageless, axis=0, return_inverse=True)
        design = np.hstack([ageless, shares @ self._curve_basis])
        fitted = ridge(design, z)
        slopes, usual = np.split(fitted, [F.shape[1]])
        covariance = LASTING + (1 - LASTING) * np.exp(-np.abs(self.knots[:, None] - self.knots) / FADING_SPAN)
        seen = np.zeros((len(mixes), *covariance.shape))
        misses = np.zeros((len(mixes), len(self.knots), 1))
        np.add.at(seen, which, shares[:, :, None] * shares[:, None])
        np.add.at(misses, which, (shares * (z - design @ fitted)[:, None])[:, :, None])
        departures = np.linalg.solve(seen + SCATTER * np.linalg.inv(covariance), misses)[:, :, 0]
        return mixes, (mixes @ slopes)[:, None] + self._curve_basis @ usual + departures

    def read(self, curves: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Each row's curve at its own age."""
        return np.einsum("ik,ik->i", levelled(curves) if self.rising else curves, shares)

    def bridge(self, F: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
        """These rows at the knots around their ages, and how to draw a straight line between the answers."""
        place = np.interp(F[:, self.column], self.knots, np.arange(len(self.knots)))
        below = place.astype(int)
        between = np.flatnonzero(place > below)
        at_knots = np.vstack([F, F[between]])
        at_knots[:, self.column] = self.knots[np.r_[below, below[between] + 1]]

        def join(answers: np.ndarray) -> np.ndarray:
            earlier, later = np.split(answers, [len(F)])
            earlier[between] += (place - below)[between] * (later - earlier[between])
            return earlier

        return at_knots, join

    @property
    def _curve_basis(self) -> np.ndarray:
        """A parabola over the knots, enlarged so that a ridge penalty hardly bends it."""
        return 3 * np.vander(self.knots, 3)


def levelled(curves: np.ndarray) -> np.ndarray:
    """Curves that never fall. A dip is levelled half from either side."""
    from_above = np.minimum.accumulate(curves[:, ::-1], axis=1)[:, ::-1]
    return (np.maximum.accumulate(curves, axis=1) + from_above) / 2
