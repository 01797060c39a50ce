"""Find the inputs that were worked out from others, such as w/c, total binder or a fibre's aspect ratio."""

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np

from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Schema
from pozzolan.data.synthesis.marginals import decimals

# The columns that are added up. No columns stand for the number 1.
Term = tuple[int, ...]

_LONGEST_RUN = 8
_PROBES = 5
_SHORTLIST = 50
# A formula survives a few typing errors in a long table.
_AGREEMENT = 0.95
_FEWEST_VALUES = 3


@dataclass(frozen=True)
class Formula:
    """`column = scale * top * factor / bottom`, rounded as the real column is."""

    column: int
    terms: tuple[Term, Term, Term]
    scale: float
    decimals: int

    @property
    def sources(self) -> set[int]:
        return set().union(*self.terms)

    def apply(self, X: np.ndarray) -> None:
        """A row keeps its value where the formula has none, as when a source is missing."""
        values = (self.scale * _evaluate(self.terms, X)).round(self.decimals)
        X[:, self.column] = np.where(np.isfinite(values), values, X[:, self.column])


def find_formulas(schema: Schema, X: np.ndarray) -> list[Formula]:
    """The formulas that hold in the rows, in an order in which they can be worked out."""
    numeric = [i for i, column in enumerate(schema.inputs) if not column.categories]
    terms = [(), *((i,) for i in numeric), *_sums(schema, numeric)]
    shapes = _shapes(len(numeric), len(terms))
    found: dict[int, Formula] = {}
    # w/c = water / cement can be solved for any of the three. Masses are weighed, and sheets grow rightwards.
    for column in sorted(numeric, key=lambda i: (schema.inputs[i].role in INGREDIENTS, -i)):
        barred = _dependants(column, found)
        usable = np.array([barred.isdisjoint(term) for term in terms])
        if column != schema.age and (best := _best(column, X, terms, shapes[usable[shapes].all(axis=1)])):
            found[column] = best
    order = TopologicalSorter({column: sorted(each.sources) for column, each in found.items()})
    return [found[column] for column in order.static_order() if column in found]


def _sums(schema: Schema, numeric: list[int]) -> list[Term]:
    """What people add up: binders, aggregates, all ingredients, or neighbouring columns of the sheet."""
    sums = {tuple(schema.positions(*roles)) for roles in (BINDERS, AGGREGATES, INGREDIENTS)}
    for size in (2, 3):
        sums.update(combinations(schema.positions(*BINDERS), size))
    for size in range(2, _LONGEST_RUN + 1):
        sums.update(tuple(numeric[start : start + size]) for start in range(len(numeric)))
    return sorted(term for term in sums if len(term) > 1)


def _shapes(columns: int, terms: int) -> np.ndarray:
    """Every formula to try, as the places of its top, factor and bottom among the terms."""
    singles, sums = range(1, columns + 1), range(columns + 1, terms)
    shapes = [(top, 0, 0) for top in range(1, terms)]
    shapes += [(top, factor, 0) for top, factor in combinations(singles, 2)]
    shapes += [(top, 0, bottom) for top in singles for bottom in range(1, terms) if top != bottom]
    shapes += [(top, 0, bottom) for top in sums for bottom in singles]
    return np.array(shapes, dtype=int).reshape(-1, 3)


def _dependants(column: int, found: dict[int, Formula]) -> set[int]:
    users = (other for other, formula in found.items() if column in formula.sources)
    return {column}.union(*(_dependants(other, found) for other in users))


def _best(column: int, X: np.ndarray, terms: list[Term], shapes: np.ndarray) -> Formula | None:
    """The formula that holds most often. Among equals, one with a round scale, then the shortest."""
    X = X[~np.isnan(X[:, column])]
    actual = X[:, column]
    if len(np.unique(actual[actual != 0])) < _FEWEST_VALUES:
        return None
    places = decimals(actual)
    # The column's own rounding, and a little for its sources', but never much of its size or its range.
    most = min(0.05 * np.median(abs(actual[actual != 0])), 0.1 * np.ptp(actual))
    slack = np.minimum(0.5 * 10.0**-places + 0.002 * abs(actual), most)
    holding = []
    for shape in _shortlist(column, X, slack, terms, shapes):
        unscaled = _evaluate(shape, X)
        telling = np.flatnonzero(np.isfinite(unscaled) & ((unscaled != 0) | (actual != 0)))
        rows = telling[np.unique(unscaled[telling] + 1j * actual[telling], return_index=True)[1]]
        with np.errstate(divide="ignore"):
            fitted = float(np.median(actual[rows] / unscaled[rows]))
        if not 0 < fitted < np.inf:
            continue
        for is_round, scale in ((True, 10.0 ** round(np.log10(fitted))), (False, fitted)):
            share = np.mean(abs(scale * unscaled[rows] - actual[rows]) <= slack[rows])
            # A fitted scale can match one more value by chance.
            if share >= _AGREEMENT and len(rows) >= _FEWEST_VALUES + 2 * (not is_round):
                merit = (share, is_round, -sum(map(len, shape)))
                holding.append((merit, Formula(column, shape, scale, places)))
    return max(holding, key=lambda pair: pair[0])[1] if holding else None


def _shortlist(
    column: int, X: np.ndarray, slack: np.ndarray, terms: list[Term], shapes: np.ndarray
) -> Iterator[tuple[Term, Term, Term]]:
    """Thousands of formulas are tried at once on a few rows that span the column, and may miss one."""
    fullest_first = np.argsort(np.isnan(X).sum(axis=1), kind="stable")
    present = fullest_first[X[fullest_first, column] != 0]
    distinct = present[np.unique(X[present, column], return_index=True)[1]]
    rows = distinct[np.linspace(0, len(distinct) - 1, _PROBES).round().astype(int)]
    probes, actual = X[rows], X[rows, column]
    top, factor, bottom = np.array([_total(term, probes) for term in terms])[shapes.T]
    with np.errstate(all="ignore"):
        unscaled = top * factor / bottom
        scale = np.sort(actual / unscaled, axis=1)[:, [_PROBES // 2]]
        errors = np.sort(abs(scale * unscaled - actual) / slack[rows], axis=1)[:, -2]
    # The scale carries one row's rounding into the others, hence twice the slack.
    close = np.flatnonzero(errors <= 2)
    for a, b, c in shapes[close[np.argsort(errors[close].round(6), kind="stable")[:_SHORTLIST]]]:
        yield terms[a], terms[b], terms[c]


def _total(term: Term, X: np.ndarray) -> np.ndarray:
    return X[:, term].sum(axis=1) if term else np.ones(len(X))


def _evaluate(terms: tuple[Term, Term, Term], X: np.ndarray) -> np.ndarray:
    top, factor, bottom = (_total(term, X) for term in terms)
    with np.errstate(all="ignore"):
        return top * factor / bottom
