"""The inputs that must move with a mix's masses. Held still, they would contradict them."""

from collections.abc import Iterable, Iterator

import numpy as np

from pozzolan.data.formula import Formula, Term, evaluate
from pozzolan.data.ingredients import Ingredients
from pozzolan.data.schema import BINDERS, INGREDIENTS, Role
from pozzolan.learn.model import Model

CLOSE = 0.15  # of a column's own deviation


def follow_the_masses(model: Model, parts: Ingredients) -> Iterator[Formula]:
    """The model's own formulas, and near ones for a w/b or a share where a table has too many slips."""
    X, schema = model.data.X, model.schema
    proven = [each for each in model.formulas if each.column not in parts.positions]
    water, binder, cement = (
        tuple(schema.positions(*roles)) for roles in ([Role.WATER], BINDERS, [Role.CEMENT])
    )
    for i, column in enumerate(schema.inputs):
        if i in (*parts.positions, *(each.column for each in proven)) or column.categories:
            continue
        if column.role == Role.WATER_BINDER:
            scale = 100 if column.unit == "%" else 1
            yield _closest(
                X, (Formula(i, (water, (), under), scale, 3) for under in (binder, cement or binder))
            )
        elif column.role in (None, *INGREDIENTS):
            shares = (_scaled(X, i, ((j,), (), under)) for j in parts.positions for under in ((), binder))
            if _misfit(X, best := _closest(X, shares)) < CLOSE * np.nanstd(X[:, i]):
                yield best
    yield from proven


def _scaled(X: np.ndarray, column: int, terms: tuple[Term, Term, Term]) -> Formula:
    unscaled, values = np.nan_to_num([evaluate(terms, X), X[:, column]], posinf=0)
    return Formula(column, terms, values @ unscaled / (unscaled @ unscaled or 1), 3)


def _closest(X: np.ndarray, formulas: Iterable[Formula]) -> Formula:
    return min(formulas, key=lambda formula: _misfit(X, formula))


def _misfit(X: np.ndarray, formula: Formula) -> float:
    errors = formula.scale * evaluate(formula.terms, X) - X[:, formula.column]
    known = errors[np.isfinite(errors)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else np.inf
