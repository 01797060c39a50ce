"""Columns that are worked out from other columns, such as w/c or a total."""

from collections.abc import Iterator, Sequence

import numpy as np

from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role, Schema

MOST_TERMS = 30
SCREENED_ROWS = 48
CHECKED_ROWS = 2000
FEWEST_ROWS = 6
AGREEING = 0.95  # of the rows, since published tables have slips

_SUMS = {
    "binder": BINDERS,
    "powder": (*BINDERS, Role.FILLER),
    "coarse aggregate": (Role.COARSE_AGGREGATE,),
    "fine aggregate": (Role.FINE_AGGREGATE,),
    "aggregate": AGGREGATES,
    "all ingredients": INGREDIENTS,
}


def formula(schema: Schema, X: np.ndarray, column: int, bases: Sequence[int]) -> str | None:
    """How a column follows from the `bases`, in words, if it does so to within its rounding."""
    bases = [i for i in bases if i != column][:MOST_TERMS]
    rows = np.argsort(X[:, column], kind="stable")[: np.count_nonzero(~np.isnan(X[:, column]))]
    X = X[rows[:: len(rows) // CHECKED_ROWS + 1]]
    values = X[:, column]
    if not bases or len(np.unique(values)) < 3:
        return None
    slack = _rounding(values) + 0.005 * np.abs(values)
    if np.median(slack) > values.std() / 2:
        return None
    for words, guess in _guesses(schema, np.nan_to_num(X), values, bases):
        telling = (values != 0) | (np.abs(guess) > slack)
        if np.mean((np.abs(guess - values) <= slack)[telling]) >= AGREEING:
            return words
    return None


def _guesses(
    schema: Schema, X: np.ndarray, values: np.ndarray, bases: list[int]
) -> Iterator[tuple[str, np.ndarray]]:
    terms = {repr(schema.inputs[i].name): X[:, i] for i in bases}
    for name, roles in _SUMS.items():
        if len(parts := [i for i in schema.positions(*roles) if i in bases]) > 1:
            terms[name] = X[:, parts].sum(axis=1)
    yield from _products(terms, values)
    amounts = [i for i in schema.positions(*INGREDIENTS) if i in bases]
    if amounts and len(np.unique(values)) >= 2 * len(amounts) + FEWEST_ROWS:
        weights = np.linalg.lstsq(X[:, amounts], values)[0]
        yield "a sum over the ingredients", X[:, amounts] @ weights


def _products(terms: dict[str, np.ndarray], values: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """The multiples of a term, a ratio or a product that best fit a few rows of the sorted values."""
    rows = np.flatnonzero(values > 0)
    if len(rows) < FEWEST_ROWS:
        return
    rows = rows[np.linspace(0, len(rows) - 1, SCREENED_ROWS).astype(int)]
    names, columns = ["", *terms], [np.ones(len(values)), *terms.values()]
    logs = np.log(np.maximum([column[rows] for column in columns], 1e-12))
    for sign, power in (("/", -1), ("×", 1)):
        gaps = np.log(values[rows]) - logs[1:, None] - power * logs[None, :]
        scales = np.median(gaps, axis=2)
        misfit = np.minimum(np.abs(gaps - scales[..., None]), 0.1).mean(axis=2)
        a, b = np.unravel_index(misfit.round(6).argmin(), misfit.shape)
        if misfit[a, b] < 0.05:
            other = np.where(columns[b] == 0, np.inf**-power, columns[b]) ** power
            words = f"{names[a + 1]} {sign} {names[b]}" if b else names[a + 1]
            yield words, np.exp(scales[a, b]) * columns[a + 1] * other


def _rounding(values: np.ndarray) -> float:
    """A little over half of the last decimal place that the values are written to."""
    places = next((n for n in range(4) if np.allclose(values, values.round(n), rtol=0, atol=1e-9)), 4)
    return 0.6 * 10.0**-places
