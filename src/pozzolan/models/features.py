"""From the user's columns to the numbers that learners see."""

from typing import Self

import numpy as np

from pozzolan.data.schema import AGGREGATES, BINDERS, INGREDIENTS, Role, Schema
from pozzolan.record import Array, Record

ROUNDING = 0.003  # a total or ratio that varies by less than this share of itself was held fixed
REACH = 0.5  # how far a feature may go beyond its tested range, as a share of it. Both are judgements.


class Term(Record):
    """One feature: a sum of inputs, perhaps over another sum, or a flag for a category or a gap.

    A model stores its terms, so that it predicts the same after the choice of features has changed.
    """

    over: tuple[int, ...]
    under: tuple[int, ...] = ()
    category: int | None = None
    gap: bool = False
    log: bool = False

    def compute(self, X: np.ndarray) -> np.ndarray:
        values = _total(X, self.over)
        if self.gap:
            return np.isnan(values).astype(float)
        if self.category is not None:
            return np.where(np.isnan(values), np.nan, values == self.category)
        if self.under:
            total = _total(X, self.under)
            values = values / np.where(total > 0, total, np.nan)
        return np.log1p(values) if self.log else values


class Features(Record):
    """Terms, standardised on training rows. A gap in a numeric input takes its `fills`, the training mean.

    Gaps are filled before ratios are taken and get no flag, or they would stand in for the study.

    Engineered features stop at `bounds`, some way beyond what was tested. A slope that is followed further,
    to a typing error or to quite another concrete, gives absurd answers.
    """

    terms: tuple[Term, ...]
    mean: Array
    sd: Array
    engineered: bool = False
    bounds: Array | None = None
    fills: Array | None = None

    @classmethod
    def fit(cls, schema: Schema, X: np.ndarray, engineered: bool) -> Self:
        fills = _fills(schema, X) if engineered else None
        X = _filled(X, fills)
        computed = [(term, term.compute(X)) for term in _columns(schema, engineered)]
        if engineered:
            computed += [(term, ratio) for term in _ratios(schema) if _varies(ratio := term.compute(X))]
        terms, columns = zip(*computed, strict=True)
        values = np.ma.masked_invalid(columns)
        mean, sd = values.mean(axis=1).filled(0), values.std(axis=1).filled(0)
        sd = np.where(sd > 1e-12, sd, 1)
        low, high = (((end - mean) / sd).filled(0) for end in (values.min(axis=1), values.max(axis=1)))
        reach = REACH * (high - low)
        bounds = np.array([low - reach, high + reach]) if engineered else None
        return cls(terms=terms, mean=mean, sd=sd, engineered=engineered, bounds=bounds, fills=fills)

    def fill(self, X: np.ndarray) -> np.ndarray:
        return _filled(X, self.fills)

    def transform(self, X: np.ndarray) -> np.ndarray:
        X = self.fill(X)
        values = np.column_stack([term.compute(X) for term in self.terms])
        F = (values - self.mean) / self.sd
        if not np.isfinite(F).all():
            F = np.nan_to_num(F)
        return F if self.bounds is None else F.clip(*self.bounds, out=F)

    def column_of(self, position: int | None) -> int | None:
        """Where the feature stands that is this numeric input alone."""
        return next((i for i, term in enumerate(self.terms) if term.over == (position,)), None)


def _total(X: np.ndarray, positions: tuple[int, ...]) -> np.ndarray:
    """Most terms are one input, which a sum would take ten times as long to fetch."""
    return X[:, positions[0]] if len(positions) == 1 else X[:, positions].sum(axis=1)


def _columns(schema: Schema, engineered: bool) -> list[Term]:
    terms = []
    for i, column in enumerate(schema.inputs):
        if column.categories:
            terms += [Term(over=(i,), category=code) for code in range(len(column.categories))]
        else:
            terms.append(Term(over=(i,), log=engineered and i == schema.age))
    return terms


def _ratios(schema: Schema) -> list[Term]:
    def amounts(*roles: Role) -> tuple[int, ...]:
        return tuple(i for i in schema.positions(*roles) if schema.inputs[i].unit == unit)

    unit = next((schema.inputs[i].unit for i in schema.positions(*BINDERS)), None)
    binder = amounts(*BINDERS)
    if not binder:
        return []
    water, aggregate, cement = amounts(Role.WATER), amounts(*AGGREGATES), amounts(Role.CEMENT)
    ratios = [(part, binder) for part in (water, amounts(Role.ADMIXTURE), aggregate, *((i,) for i in binder))]
    ratios += [(cement, water), (amounts(Role.FINE_AGGREGATE), aggregate)]
    terms = [Term(over=over, under=under) for over, under in ratios if over and under and over != under]
    totals = dict.fromkeys([binder, amounts(*INGREDIENTS)])
    return terms + [Term(over=total) for total in totals if len(total) > 1]


def _varies(values: np.ndarray) -> bool:
    """Standardising would blow up mere rounding, as in a series whose binder is always 407.00 or 407.01."""
    known = values[np.isfinite(values)]
    return bool(len(known) and known.std() > ROUNDING * abs(known.mean()))


def _fills(schema: Schema, X: np.ndarray) -> np.ndarray:
    """A category's codes have no mean, so its gaps stay until its flags are averaged."""
    means = np.ma.masked_invalid(X).mean(axis=0).filled(0)
    return np.where([bool(column.categories) for column in schema.inputs], np.nan, means)


def _filled(X: np.ndarray, fills: np.ndarray | None) -> np.ndarray:
    return X if fills is None else np.where(np.isnan(X), fills, X)
