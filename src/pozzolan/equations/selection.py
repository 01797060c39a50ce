"""Choosing a few of many columns for a least-squares fit."""

from collections.abc import Iterator, Sequence

import numpy as np

MIN_GAIN = 1e-4  # of the target's variance, so that rounding errors choose nothing
SWAPS = 4  # after each column is added
RARITY = 0.3  # of 0.1, 0.3 and 1, the best on the tables of benchmarks/equation.py


class Regression:
    """Weighted ridge regression of `target` on any subset of `columns`, with a constant.

    The columns are standardised, and each has its own penalty, in the unit of the weights. A column whose
    variance lies in few rows is penalised more, since little shows that its slope holds for other rows.
    """

    def __init__(
        self, columns: np.ndarray, target: np.ndarray, weights: np.ndarray, penalties: np.ndarray
    ) -> None:
        penalties, weights = penalties / weights.sum(), weights / weights.sum()
        self._means, self._level = weights @ columns, weights @ target
        self._columns = columns - self._means
        self._columns *= np.sqrt(weights)[:, None]
        spreads = np.sqrt(np.einsum("ij,ij->j", self._columns, self._columns))
        self._spreads = np.where(spreads > 1e-9 * np.abs(self._means), spreads, np.inf)
        self._columns /= self._spreads
        centred = (target - self._level) * np.sqrt(weights)
        self._min_gain = MIN_GAIN * centred @ centred
        self._with_target = centred @ self._columns
        squares = self._columns**2
        kurtosis = np.einsum("ij,ij,i->j", squares, squares, 1 / weights)
        self._penalties = penalties * (1 + RARITY * kurtosis)
        self._products: dict[int, np.ndarray] = {}

    def coefficients(self, chosen: Sequence[int]) -> np.ndarray:
        """The constant, then a coefficient for each chosen column in its own unit."""
        chosen = list(chosen)
        slopes = np.linalg.solve(self._gram(chosen)[:, chosen], self._with_target[chosen])
        slopes /= self._spreads[chosen]
        return np.r_[self._level - slopes @ self._means[chosen], slopes]

    def predict(self, columns: np.ndarray, chosen: list[int]) -> np.ndarray:
        coefficients = self.coefficients(chosen)
        return coefficients[0] + columns[:, chosen] @ coefficients[1:]

    def subsets(self, start: Sequence[int], most: int) -> Iterator[list[int]]:
        """`start`, then a good superset of each size: add the best column, then try swaps."""
        chosen = list(start)
        yield chosen.copy()
        while len(chosen) < most:
            added, _ = self._gains(chosen)
            if added.max(initial=0) <= self._min_gain:
                return
            chosen.append(int(added.argmax()))
            for _ in range(SWAPS):
                swapped = self._gains(chosen)[1]
                swapped[: len(start)] = 0
                if swapped.max() <= self._min_gain:
                    break
                place, column = np.unravel_index(swapped.argmax(), swapped.shape)
                chosen[place] = int(column)
            yield chosen.copy()

    def ranked(self, chosen: list[int]) -> list[int]:
        """The chosen columns, then the others by how much each would add to them."""
        gains = self._gains(chosen)[0]
        gains[chosen] = np.inf
        return np.argsort(-gains, kind="stable").tolist()

    def _gains(self, chosen: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """How far the loss falls if a column is added, and if it takes the place of each chosen one."""
        gram = self._gram(chosen)
        inverse = np.linalg.inv(gram[:, chosen])
        loadings, slopes = inverse @ gram, inverse @ self._with_target[chosen]
        # What the chosen columns leave unexplained of each column, and of its product with the target.
        variance = 1 + self._penalties - (gram * loadings).sum(axis=0)
        covariance = self._with_target - slopes @ gram
        variance[chosen] = np.inf
        # Dropping a chosen column gives back its own part of both.
        own, slopes = np.diag(inverse)[:, None], slopes[:, None]
        swapped = (covariance + loadings * slopes / own) ** 2 / (variance + loadings**2 / own)
        return covariance**2 / variance, swapped - slopes**2 / own

    def _gram(self, chosen: list[int]) -> np.ndarray:
        """The products of the chosen columns with all columns, with the penalties on the diagonal."""
        for column in set(chosen) - set(self._products):
            self._products[column] = self._columns[:, column] @ self._columns
            self._products[column][column] = 1 + self._penalties[column]
        return np.array([self._products[column] for column in chosen]).reshape(
            len(chosen), len(self._penalties)
        )
