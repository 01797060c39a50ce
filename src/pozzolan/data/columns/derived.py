"""Find the inputs that were worked out from others, such as w/c, total binder or a fibre's aspect ratio."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import combinations, permutations

import numpy as np

from pozzolan.data.columns.formula import Formula, Term, add_up, evaluate, named_totals
from pozzolan.data.schema import BINDERS, INGREDIENTS, Schema

_LONGEST_RUN = 8
_PROBES = 5
_SHORTLIST = 50
# A formula survives a few typing errors in a long table.
_AGREEMENT = 0.95
_FEWEST_VALUES = 3
_MOST_BASES = 80
_CHECKED_ROWS = 2000
_MOST_DECIMALS = 10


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
        if column != schema.age and (best := find_formula(schema, X, column, bases)):
            found[column] = best
    order = TopologicalSorter({column: sorted(each.sources) for column, each in found.items()})
    return [found[column] for column in order.static_order() if column in found]


def find_formula(schema: Schema, X: np.ndarray, column: int, bases: Sequence[int]) -> Formula | None:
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
    totals = [term for term in named_totals(schema) if set(term) <= set(bases)]
    sums = [term for term in _sums(schema) if set(term) <= set(bases) and term not in totals]
    terms = [(), *((i,) for i in bases), *totals, *sums]
    shapes = _shapes(len(bases), len(totals), len(terms))
    best = _best(column, X, slack, places, _shortlist(column, X, slack, terms, shapes))
    if best or schema.inputs[column].role in INGREDIENTS:
        return best
    return _weighted_sum(column, X, slack, places, [i for i in schema.positions(*INGREDIENTS) if i in bases])


def _numeric(schema: Schema) -> list[int]:
    return [i for i, column in enumerate(schema.inputs) if not column.categories]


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
        unscaled = evaluate(shape, X)
        telling = np.flatnonzero(np.isfinite(unscaled) & ((unscaled != 0) | (actual != 0)))
        rows = telling[np.unique(unscaled[telling] + 1j * actual[telling], return_index=True)[1]]
        with np.errstate(divide="ignore"):
            fitted = float(np.median(actual[rows] / unscaled[rows]))
        if not 0 < fitted < np.inf:
            continue
        for is_round, scale in ((True, 10.0 ** round(np.log10(fitted))), (False, fitted)):
            share = np.mean(abs(scale * unscaled[rows] - actual[rows]) <= slack[rows])
            # With a fitted scale, the longer a formula is, the more values it can match by chance.
            length = sum(map(len, shape))
            if share >= _AGREEMENT and len(rows) >= _FEWEST_VALUES + (0 if is_round else max(2, length)):
                merit = (share, is_round, -length)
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
    top, factor, bottom = np.array([add_up(term, probes) for term in terms])[shapes.T]
    with np.errstate(all="ignore"):
        unscaled = top * factor / bottom
        scale = np.sort(actual / unscaled, axis=1)[:, [_PROBES // 2]]
        errors = np.sort(abs(scale * unscaled - actual) / slack[rows], axis=1)[:, -2]
    # The scale carries one row's rounding into the others, hence twice the slack.
    close = np.flatnonzero(errors <= 2)
    # A column of few values fits many formulas by chance, but seldom with a scale of 1 or 100.
    is_odd = abs((np.log10(abs(scale[close, 0]) + 1e-99) + 0.5) % 1 - 0.5) > 0.02
    for a, b, c in shapes[close[np.lexsort((errors[close].round(6), is_odd))[:_SHORTLIST]]]:
        yield terms[a], terms[b], terms[c]
