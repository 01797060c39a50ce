"""Find the inputs that were worked out from others, such as w/c, total binder or a fibre's aspect ratio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import combinations, permutations

import numpy as np

from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role, Schema

# The columns that are added up. No columns stand for the number 1.
Term = tuple[int, ...]

_LONGEST_RUN = 8
_PROBES = 5
_SHORTLIST = 50
# A formula survives a few typing errors in a long table.
_AGREEMENT = 0.95
_FEWEST_VALUES = 3
_MOST_BASES = 80
_CHECKED_ROWS = 2000
_MOST_DECIMALS = 10
_TOTALS = {
    "binder": BINDERS,
    "powder": (*BINDERS, Role.FILLER),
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
        unscaled = X[:, self.terms[0]] @ self.weights if self.weights else _evaluate(self.terms, X)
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
        names = _totals(schema)
        top, factor, bottom = (
            names.get(term) or " + ".join(repr(schema.inputs[i].name) for i in term) for term in self.terms
        )
        if factor or bottom:
            top, bottom = (f"({text})" if "' + " in text else text for text in (top, bottom))
        return top + (factor and f" × {factor}") + (bottom and f" / {bottom}")


def decimals(values: np.ndarray) -> int:
    """How many decimal places the values were written with."""
    known = values[~np.isnan(values)]
    exact = (n for n in range(_MOST_DECIMALS) if np.allclose(known.round(n), known, rtol=1e-13, atol=0))
    return next(exact, _MOST_DECIMALS)


def find_formulas(schema: Schema, X: np.ndarray) -> list[Formula]:
    """The formulas that hold in the rows, in an order in which they can be worked out."""
    numeric = _numeric(schema)
    found: dict[int, Formula] = {}
    # w/c = water / cement can be solved for any of the three. Masses are weighed, and sheets grow rightwards.
    for column in sorted(numeric, key=lambda i: (schema.inputs[i].role in INGREDIENTS, -i)):
        barred = _dependants(column, found)
        bases = [i for i in numeric if i not in barred]
        if column != schema.age and (best := formula(schema, X, column, bases)):
            found[column] = best
    order = TopologicalSorter({column: sorted(each.sources) for column, each in found.items()})
    return [found[column] for column in order.static_order() if column in found]


def formula(schema: Schema, X: np.ndarray, column: int, bases: Sequence[int]) -> Formula | None:
    """How a column follows from the `bases`, if it does so to within its rounding."""
    bases = sorted([i for i in bases if i != column][:_MOST_BASES])
    rows = np.argsort(X[:, column], kind="stable")[: np.count_nonzero(~np.isnan(X[:, column]))]
    X = X[rows[:: len(rows) // _CHECKED_ROWS + 1]]
    actual = X[:, column]
    if not bases or len(np.unique(actual[actual != 0])) < _FEWEST_VALUES:
        return None
    places = decimals(actual)
    # The column's own rounding, and a little for its sources', but never much of its size or its range.
    most = min(0.05 * np.median(abs(actual[actual != 0])), 0.1 * np.ptp(actual))
    slack = np.minimum(0.6 * 10.0**-places + 0.005 * abs(actual), most)
    totals = [term for term in _totals(schema) if set(term) <= set(bases)]
    sums = [term for term in _sums(schema) if set(term) <= set(bases) and term not in totals]
    terms = [(), *((i,) for i in bases), *totals, *sums]
    shapes = _shapes(len(bases), len(totals), len(terms))
    best = _best(column, X, slack, places, _shortlist(column, X, slack, terms, shapes))
    if best or schema.inputs[column].role in INGREDIENTS:
        return best
    return _weighted_sum(column, X, slack, places, [i for i in schema.positions(*INGREDIENTS) if i in bases])


def _numeric(schema: Schema) -> list[int]:
    return [i for i, column in enumerate(schema.inputs) if not column.categories]


def _totals(schema: Schema) -> dict[Term, str]:
    """The sums that have a name. Of two names for one sum, the first is kept."""
    named = {tuple(schema.positions(*roles)): name for name, roles in reversed(_TOTALS.items())}
    return {term: name for term, name in named.items() if len(term) > 1}


def _sums(schema: Schema) -> list[Term]:
    """What else people add up: some of the binders, or neighbouring columns of the sheet."""
    numeric = _numeric(schema)
    sums = {some for size in (2, 3) for some in combinations(schema.positions(*BINDERS), size)}
    for size in range(2, _LONGEST_RUN + 1):
        sums.update(tuple(numeric[start : start + size]) for start in range(len(numeric)))
    return sorted(term for term in sums if len(term) > 1)


@lru_cache(maxsize=16)
def _shapes(columns: int, totals: int, terms: int) -> np.ndarray:
    """Every formula to try, as the places of its top, factor and bottom among the terms."""
    singles, sums = range(1, columns + 1), range(columns + 1, terms)
    shapes = [(top, 0, 0) for top in range(1, terms)]
    shapes += [(top, factor, 0) for top, factor in combinations(singles, 2)]
    shapes += [(top, 0, bottom) for top in singles for bottom in range(1, terms) if top != bottom]
    shapes += [(top, 0, bottom) for top in sums for bottom in singles]
    shapes += [(top, 0, bottom) for top, bottom in permutations(sums[:totals], 2)]
    return np.array(shapes, dtype=int).reshape(-1, 3)


def _dependants(column: int, found: dict[int, Formula]) -> set[int]:
    users = (other for other, formula in found.items() if column in formula.sources)
    return {column}.union(*(_dependants(other, found) for other in users))


def _weighted_sum(
    column: int, X: np.ndarray, slack: np.ndarray, places: int, amounts: list[int]
) -> Formula | None:
    """Such as a mix's cost or its content of an oxide. A fit needs many more values than it has weights."""
    actual, known = X[:, column], np.nan_to_num(X[:, amounts])
    if not amounts or len(np.unique(actual)) < 2 * (len(amounts) + _FEWEST_VALUES):
        return None
    weights = np.linalg.lstsq(known, actual)[0]
    holds = np.mean(abs(known @ weights - actual) <= slack) >= _AGREEMENT
    return Formula(column, (tuple(amounts), (), ()), 1, places, tuple(weights)) if holds else None


def _best(
    column: int, X: np.ndarray, slack: np.ndarray, places: int, shapes: Iterator[tuple[Term, Term, Term]]
) -> Formula | None:
    """The formula that holds most often. Among equals, one with a round scale, then the shortest."""
    actual = X[:, column]
    holding = []
    for shape in shapes:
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
