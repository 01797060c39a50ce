"""What an equation is made of: a constant plus terms, each a coefficient times one or two factors."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cached_property

import numpy as np

from pozzolan.data.schema import Schema


@dataclass(frozen=True)
class Quantity:
    """An input or a sum of inputs, perhaps over another sum. Inputs are given by their positions."""

    over: tuple[int, ...]
    under: tuple[int, ...] = ()

    def compute(self, X: np.ndarray) -> np.ndarray:
        total = X[:, self.over].sum(axis=1)
        return total / X[:, self.under].sum(axis=1) if self.under else total


@dataclass(frozen=True)
class Shape:
    """A function of a quantity `x` and a constant `k`, and how each notation writes it."""

    compute: Callable[[np.ndarray, float], np.ndarray]
    text: str
    latex: str
    excel: str


PLAIN = Shape(lambda x, k: x, "{x}", "{x}", "{x}")
LOG = Shape(lambda x, k: np.log(x), "ln({x})", r"\ln({x})", "LN({x})")
ROOT = Shape(lambda x, k: np.sqrt(x), "sqrt({x})", r"\sqrt{{{x}}}", "SQRT({x})")
INVERSE_ROOT = Shape(lambda x, k: 1 / np.sqrt(x), "1/sqrt({x})", r"\frac{{1}}{{\sqrt{{{x}}}}}", "1/SQRT({x})")
LEVELLING = Shape(lambda x, k: x / (x + k), "{x}/({x} + {k})", r"\frac{{{x}}}{{{x} + {k}}}", "{x}/({x}+{k})")
CAPPED = Shape(np.minimum, "min({x}, {k})", r"\min({x}, {k})", "MIN({x},{k})")
CATEGORY = Shape(lambda x, k: 1.0 * (x == k), "{x}", "{x}", "{x}")


@dataclass(frozen=True)
class Factor:
    """For a category, `constant` is its position among the column's categories."""

    quantity: Quantity
    shape: Shape = PLAIN
    constant: float = 0

    def compute(self, X: np.ndarray) -> np.ndarray:
        return self.shape.compute(self.quantity.compute(X), self.constant)


Term = tuple[Factor, ...]


@dataclass(frozen=True, eq=False)
class Equation:
    """The target, or if `exponential` its logarithm, is the sum of `coefficients` times `terms`.

    The first term has no factors, and is the constant. `usual` is the value that a blank takes in each
    input. `seen` are the inputs of the rows that it was fitted on, which set its range of validity.
    """

    schema: Schema
    terms: tuple[Term, ...]
    coefficients: tuple[float, ...]
    exponential: bool
    usual: np.ndarray
    seen: np.ndarray
    uses_knowledge: bool = False

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def inputs(self) -> list[int]:
        return sorted({i for each in self.factors for i in (*each.quantity.over, *each.quantity.under)})

    @cached_property
    def ranges(self) -> dict[Quantity, tuple[float, float]]:
        """The lowest and highest value seen of each numeric input, sum and ratio that it uses."""
        numeric = [Quantity((i,)) for i in self.inputs if not self.schema.inputs[i].categories]
        used = [factor.quantity for factor in self.factors if factor.shape != CATEGORY]
        sums = [Quantity(part) for each in used for part in (each.over, each.under) if len(part) > 1]
        X = filled(self.seen, self.usual)
        return {each: _rounded_outwards(each.compute(X)) for each in dict.fromkeys([*numeric, *sums, *used])}

    @cached_property
    def categories(self) -> dict[int, list[str]]:
        """The categories seen in each input that it uses. A blank is an empty string."""
        found = {}
        for i in self.inputs:
            if labels := self.schema.inputs[i].categories:
                found[i] = [
                    "" if np.isnan(code) else labels[int(code)] for code in np.unique(self.seen[:, i])
                ]
        return found

    def estimate(self, X: np.ndarray) -> np.ndarray:
        """NaN where it has no value, as for the logarithm of zero."""
        with np.errstate(all="ignore"):
            total = term_values(self.terms, filled(X, self.usual)) @ self.coefficients
            total[~np.isfinite(total)] = np.nan
            values = np.exp(total) if self.exponential else total
        return np.where(np.isfinite(values), values, np.nan)

    def is_in_range(self, X: np.ndarray) -> np.ndarray:
        X, inside = filled(X, self.usual), np.ones(len(X), dtype=bool)
        for quantity, (low, high) in self.ranges.items():
            with np.errstate(all="ignore"):
                values = quantity.compute(X)
            inside &= (low <= values) & (values <= high)
        for i in self.categories:
            inside &= np.isin(np.nan_to_num(X[:, i], nan=-1), np.nan_to_num(self.seen[:, i], nan=-1))
        return inside


def term_values(terms: tuple[Term, ...] | list[Term], X: np.ndarray) -> np.ndarray:
    """A column for each term."""
    factors = {factor: factor.compute(X) for factor in {factor for term in terms for factor in term}}
    values = np.ones((len(terms), len(X)))
    for row, term in zip(values, terms, strict=True):
        for factor in term:
            row *= factors[factor]
    return values.T


def filled(X: np.ndarray, usual: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(X), usual, X)


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _rounded_outwards(values: np.ndarray) -> tuple[float, float]:
    """To four figures, so that the printed range is the one that is checked, and holds every row seen."""
    low, high = (
        float(Context(prec=4, rounding=rounding).create_decimal(str(end)))
        for end, rounding in ((values.min(), ROUND_FLOOR), (values.max(), ROUND_CEILING))
    )
    return low, high
