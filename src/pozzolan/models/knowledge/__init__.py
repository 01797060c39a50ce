"""General knowledge of strength, made ready for one table."""

from typing import Self

import numpy as np

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.dataset import Dataset
from pozzolan.models.knowledge.prior import shipped_priors
from pozzolan.models.knowledge.terms import AGE_FUNCTIONS, Ingredients, age_functions
from pozzolan.record import Array, Record

MIX_SCATTER = 0.15  # of log strength about the terms alone, as in the public tables
FAR_LEVEL = np.log(2.5)  # about four times the spread between laboratories


class Knowledge(Record):
    """The root of strength, in the table's unit, as a `mean` plus a `basis` times standard normal weights.

    The prior is for log strength. It is made linear in the root about the coefficients `around`, a first fit
    to the table. `offset` leads from those back to the prior's mean, and `root` is a root of its covariance.
    `tables` are the public tables that it was fitted on.
    """

    ingredients: Ingredients
    tables: tuple[str, ...]
    names: tuple[tuple[str, str], ...]
    around: Array
    offset: Array
    root: Array

    @classmethod
    def fit(cls, data: Dataset, X: np.ndarray, days: np.ndarray) -> Self | None:
        """None unless the target is a Portland concrete's compressive strength. `X` has its gaps filled."""
        target, tested = data.schema.target, data.y > 0
        is_compressive = target.is_strength and not read_header(target.name).has("other_strength")
        if not is_compressive or data.y.min() < 0 or not tested.any():
            return None
        if (ingredients := Ingredients.find(data.schema, X)) is None:
            return None
        prior = shipped_priors().unacquainted_with(ingredients, X)
        design = design_matrix(ingredients, prior.names, X[tested], days[tested])
        mean, root = prior.mean.copy(), np.linalg.cholesky(prior.covariance)
        level = prior.names.index(("level", "lasting"))
        if convertible("MPa", target.unit):
            mean[level] += np.log(convert(1.0, "MPa", target.unit))
        misses = np.log(data.y[tested]) - design @ mean
        if abs(shift := np.median(misses)) > FAR_LEVEL:  # an unstated unit, or a foamed concrete
            mean[level] += shift
            misses -= shift
        _, mix, counts = np.unique(data.mixes[tested], return_inverse=True, return_counts=True)
        basis = design @ root
        weighted = basis.T / (counts[mix] * MIX_SCATTER**2)
        step = root @ np.linalg.solve(weighted @ basis + np.eye(len(mean)), weighted @ misses)
        return cls(
            ingredients=ingredients,
            tables=prior.tables,
            names=prior.names,
            around=mean + step,
            offset=-step,
            root=root,
        )

    def at(self, X: np.ndarray, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the basis of each row."""
        design = design_matrix(self.ingredients, self.names, X, days)
        first = np.exp(design @ self.around / 2)
        return first * (1 + design @ self.offset / 2), first[:, None] * (design @ self.root) / 2

    def curves(self, X: np.ndarray, days: np.ndarray, trust: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each row at all these `days`: its `trust` times the mean, plus the basis times its `weights`."""
        terms, by_age = _factors(self.ingredients, self.names, X, days)
        first = np.exp((terms * self.around) @ by_age.T / 2)
        steps = trust[:, None] * self.offset + weights @ self.root.T
        return first * (trust[:, None] + (terms * steps) @ by_age.T / 2)


def design_matrix(
    ingredients: Ingredients, names: tuple[tuple[str, str], ...], X: np.ndarray, days: np.ndarray
) -> np.ndarray:
    """What each coefficient is multiplied by, in each row."""
    return np.multiply(*_factors(ingredients, names, X, days))


def _factors(
    ingredients: Ingredients, names: tuple[tuple[str, str], ...], X: np.ndarray, days: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    terms = ingredients.terms(X)
    functions = [AGE_FUNCTIONS.index(function) for _, function in names]
    return np.array([terms[term] for term, _ in names]).T, age_functions(days)[:, functions]
