"""The terms from which an equation is chosen."""

from itertools import combinations_with_replacement

import numpy as np

from pozzolan.data.columns.units import convert, convertible
from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role, Schema
from pozzolan.equations.form import (
    CAPPED,
    CATEGORY,
    INVERSE_ROOT,
    LEVELLING,
    LOG,
    ROOT,
    Factor,
    Quantity,
    Term,
    significant,
)
from pozzolan.models.features import ROUNDING
from pozzolan.models.knowledge.terms import DAYS

MOST_CATEGORIES = 20  # of one column: its commonest
MAX_SKEW = 1  # beyond it a new mix may far exceed the tested ones, so only bounded shapes are offered
CAPS = (1 / 3, 2 / 3)  # the quantiles at which an effect may level off
NEAR_ZERO = (
    0.1  # of the median: a quantity that comes this low may be zero in a new mix, so gets no logarithm
)


def amounts(schema: Schema, *roles: Role) -> tuple[int, ...]:
    """The inputs with these roles that are in the first binder's unit, so that they can be added to it."""
    units = [schema.inputs[i].unit for i in schema.positions(Role.CEMENT) + schema.positions(*BINDERS)]
    return tuple(i for i in schema.positions(*roles) if schema.inputs[i].unit in units[:1])


def textbook_factors(schema: Schema, X: np.ndarray) -> list[Factor]:
    """What the built-in knowledge of strength rests on: Abrams' w/b, and the age as in EN 1992-1-1."""
    water, binder = amounts(schema, Role.WATER), amounts(schema, *BINDERS)
    ratios = [Quantity((i,)) for i in schema.positions(Role.WATER_BINDER)]
    factors = [Factor(ratio, LOG) for ratio in ([Quantity(water, binder)] if water else ratios[:1])]
    if schema.age is not None:
        factors.append(Factor(Quantity((schema.age,)), INVERSE_ROOT))
    return [factor for factor in factors if _is_usable(factor, X)]


def candidate_factors(schema: Schema, X: np.ndarray, wider: np.ndarray) -> list[Factor]:
    """Each function of one quantity that varies among the rows `X`, and has a value in `wider` too."""
    factors = []
    for i, column in enumerate(schema.inputs):
        quantity = Quantity((i,))
        if column.categories:
            codes, counts = np.unique(X[~np.isnan(X[:, i]), i], return_counts=True)
            commonest = codes[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]
            factors += [Factor(quantity, CATEGORY, code) for code in commonest]
        elif i == schema.age:
            half = convert(DAYS, "days", column.unit) if convertible("days", column.unit) else DAYS
            levelling = Factor(quantity, LEVELLING, significant(half, 3))
            factors += [Factor(quantity, INVERSE_ROOT), levelling, Factor(quantity, LOG)]
            factors += [] if schema.target.is_strength else [Factor(quantity), Factor(quantity, ROOT)]
        else:
            factors += _shapes(quantity, X)
    factors += [factor for quantity in _proportions(schema) for factor in _shapes(quantity, X)]
    return [factor for factor in factors if _is_usable(factor, X) and _is_usable(factor, wider)]


def products(factors: list[Factor]) -> list[Term]:
    """Each pair, but of one quantity only the squares that say something new."""
    return [
        (first, second)
        for first, second in combinations_with_replacement(factors, 2)
        if first.quantity != second.quantity
        or (first == second and first.shape not in (ROOT, CATEGORY, INVERSE_ROOT))
    ]


def _shapes(quantity: Quantity, X: np.ndarray) -> list[Factor]:
    """The quantity and, if it has values enough to show a bend, a curve of it and caps on it."""
    with np.errstate(all="ignore"):
        values = quantity.compute(X)
    inner = values[(values > values.min()) & (values < values.max())]
    if not len(inner) or not np.isfinite(values).all():
        return [Factor(quantity)]
    caps = {significant(cap, 2) for cap in np.quantile(inner, CAPS)}
    capped = [Factor(quantity, CAPPED, cap) for cap in sorted(caps) if values.min() < cap < values.max()]
    if values.min() < 0:
        return [Factor(quantity), *capped]
    if values.min() > NEAR_ZERO * np.median(values):
        return [Factor(quantity), Factor(quantity, LOG), *capped]
    levelling = Factor(quantity, LEVELLING, significant(np.median(values[values > 0]), 2))
    is_skewed = np.mean((values - values.mean()) ** 3) > MAX_SKEW * values.std() ** 3
    return [levelling, *capped] if is_skewed else [Factor(quantity), levelling, *capped]


def _proportions(schema: Schema) -> list[Quantity]:
    """The totals of binder and aggregate, and each material as a share of the one that it goes with."""
    binder, aggregate = amounts(schema, *BINDERS), amounts(schema, *AGGREGATES)
    parts = [amounts(schema, Role.WATER), aggregate]
    parts += [(i,) for i in amounts(schema, *INGREDIENTS) if i not in aggregate]
    ratios = [Quantity(part, binder) for part in dict.fromkeys(parts) if part and part != binder]
    ratios += [Quantity((i,), aggregate) for i in aggregate if len(aggregate) > 1]
    return [*(Quantity(total) for total in (binder, aggregate) if len(total) > 1), *ratios]


def _is_usable(factor: Factor, X: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        values = factor.compute(X)
    if not np.isfinite(values).all():
        return False
    varying = values if factor.shape == CATEGORY else factor.quantity.compute(X)
    return bool(varying.std() > ROUNDING * abs(varying.mean()))
