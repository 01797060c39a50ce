"""An input as it follows from others. Models store their formulas."""

from dataclasses import dataclass

import numpy as np

from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role, Schema

# The columns that are added up. No columns stand for the number 1.
Term = tuple[int, ...]
_TOTALS = {
    "binder": BINDERS,
    "binder + filler": (*BINDERS, Role.FILLER),
    "coarse aggregate": (Role.COARSE_AGGREGATE,),
    "fine aggregate": (Role.FINE_AGGREGATE,),
    "aggregate": AGGREGATES,
    "all ingredients": INGREDIENTS,
}


@dataclass(frozen=True)
class Formula:
    """`column = scale * top * factor / bottom`, rounded as the real column is. The top may have `weights`."""

    column: int
    terms: tuple[Term, Term, Term]
    scale: float
    decimals: int
    weights: tuple[float, ...] = ()

    @property
    def sources(self) -> set[int]:
        return set().union(*self.terms)

    def apply(self, X: np.ndarray) -> None:
        """A row keeps its value where the formula has none, as when a source is missing."""
        unscaled = X[:, self.terms[0]] @ self.weights if self.weights else evaluate(self.terms, X)
        values = (self.scale * unscaled).round(self.decimals)
        X[:, self.column] = np.where(np.isfinite(values), values, X[:, self.column])

    def is_broken(self, X: np.ndarray) -> np.ndarray:
        """The rows whose value is further from the formula's than rounding explains."""
        self.apply(expected := X.copy())
        given, worked_out = X[:, self.column], expected[:, self.column]
        return abs(given - worked_out) > 1.1 * 10.0**-self.decimals + 0.01 * abs(worked_out)

    def words(self, schema: Schema) -> str:
        if self.weights:
            return "a sum over the ingredients"
        names = named_totals(schema)
        top, factor, bottom = (
            names.get(term) or " + ".join(repr(schema.inputs[i].name) for i in term) for term in self.terms
        )
        if factor or bottom:
            top, bottom = (f"({text})" if " + " in text else text for text in (top, bottom))
        return top + (factor and f" × {factor}") + (bottom and f" / {bottom}")


def named_totals(schema: Schema) -> dict[Term, str]:
    """The sums that have a name. Of two names for one sum, the first is kept."""
    named = {tuple(schema.positions(*roles)): name for name, roles in reversed(_TOTALS.items())}
    return {term: name for term, name in named.items() if len(term) > 1}


def add_up(term: Term, X: np.ndarray) -> np.ndarray:
    return X[:, term].sum(axis=1) if term else np.ones(len(X))


def evaluate(terms: tuple[Term, Term, Term], X: np.ndarray) -> np.ndarray:
    top, factor, bottom = (add_up(term, X) for term in terms)
    with np.errstate(all="ignore"):
        return top * factor / bottom
