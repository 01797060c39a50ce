"""The inputs that must move with a mix's masses. Held still, they would contradict them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from pozzolan.data.columns.formula import Formula, Term, evaluate, named_totals
from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role

# A column follows a formula if that is this close to it in this share of the mixes. Published tables have
# slips, so neither a mean error nor a least-squares fit will do.
CLOSE = 0.15  # of the column's own deviation
AGREEING = 0.8
FEWEST_VALUES = 3
TIED = 0.6  # the share of a column's variance that the masses explain
MOST_ROWS = 2000


def follow_the_masses(data: Dataset, proven: Sequence[Formula], parts: Ingredients) -> Iterator[Formula]:
    """Near formulas for a w/b, a share or a second name for one amount, and then the `proven` ones."""
    X, schema = _one_row_a_mix(data), data.schema
    proven = [each for each in proven if each.column not in parts.positions]
    water, binder, cement = (
        tuple(schema.positions(*roles)) for roles in ([Role.WATER], BINDERS, [Role.CEMENT])
    )
    totals = [term for term in named_totals(schema) if set(term) <= set(parts.positions)]
    amounts = [*((j,) for j in parts.positions), *totals]
    wholes = dict.fromkeys([(), binder, cement, *totals])
    shapes = [(top, (), under) for top, under in product(amounts, wholes) if top != under]
    for i, column in enumerate(schema.inputs):
        if i in (*parts.positions, *(each.column for each in proven)) or column.categories:
            continue
        if column.role == Role.WATER_BINDER:
            scale = 100 if column.unit == "%" else 1
            yield _closest(
                X, (Formula(i, (water, (), under), scale, 3) for under in (binder, cement or binder))
            )
        elif column.role in (None, *INGREDIENTS) and len(np.unique(X[X[:, i] > 0, i])) >= FEWEST_VALUES:
            best = _closest(X, (_scaled(X, i, terms) for terms in shapes))
            if _misfit(X, best) < CLOSE * np.nanstd(X[:, i]):
                yield best
    yield from proven


def tied_to_masses(data: Dataset, parts: Ingredients, columns: Iterable[int]) -> Iterator[int]:
    """The columns that the masses largely decide with no simple formula, as they do a binder's oxides."""
    X = _one_row_a_mix(data)
    masses, binder = parts.masses(X), np.maximum(parts.total(X, *BINDERS), 1)
    terms = np.column_stack([np.ones(len(X)), masses, masses / binder[:, None]])
    for i in columns:
        known = ~np.isnan(X[:, i])
        if data.schema.inputs[i].categories or len(np.unique(values := X[known, i])) < 2:
            continue
        weights, _, rank, _ = np.linalg.lstsq(terms[known], values)
        unexplained = np.sum((terms[known] @ weights - values) ** 2)
        if unexplained < (1 - TIED) * values.var(ddof=1) * (len(values) - rank):
            yield i


def _one_row_a_mix(data: Dataset) -> np.ndarray:
    rows = data.first_rows
    return data.X[rows[:: len(rows) // MOST_ROWS + 1]]


def _scaled(X: np.ndarray, column: int, terms: tuple[Term, Term, Term]) -> Formula:
    with np.errstate(all="ignore"):
        scales = X[:, column] / evaluate(terms, X)
    scales = scales[np.isfinite(scales) & (scales > 0)]
    return Formula(column, terms, float(np.median(scales)) if len(scales) else 0, 3)


def _closest(X: np.ndarray, formulas: Iterable[Formula]) -> Formula:
    return min(formulas, key=lambda formula: _misfit(X, formula))


def _misfit(X: np.ndarray, formula: Formula) -> float:
    """Rows where both are 0 are left out, or any formula would fit a column that is mostly 0."""
    with np.errstate(invalid="ignore"):
        worked_out, given = formula.scale * evaluate(formula.terms, X), X[:, formula.column]
    errors = abs(worked_out - given)[(worked_out != 0) | (given != 0)]
    known = errors[np.isfinite(errors)]
    return float(np.quantile(known, AGREEING)) if len(known) else np.inf
