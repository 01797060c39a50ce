"""From the user's columns to the numbers that learners see."""

from typing import Self

import numpy as np

from pozzolan.data.schema import AGGREGATES, BINDERS, Role, Schema
from pozzolan.record import Array, Record


class Term(Record):
    """One feature: a sum of inputs, perhaps over another sum, or one category's indicator.

    A model stores its terms, so that it predicts the same after the choice of features has changed.
    """

    over: tuple[int, ...]
    under: tuple[int, ...] = ()
    category: int | None = None
    log: bool = False

    def compute(self, X: np.ndarray) -> np.ndarray:
        values = X[:, self.over].sum(axis=1)
        if self.category is not None:
            return np.where(np.isnan(values), np.nan, values == self.category)
        if self.under:
            total = X[:, self.under].sum(axis=1)
            values = values / np.where(total > 0, total, np.nan)
        return np.log1p(values) if self.log else values


class Features(Record):
    """Terms, standardised on training rows. A gap takes the training mean."""

    terms: tuple[Term, ...]
    mean: Array
    sd: Array

    @classmethod
    def fit(cls, schema: Schema, X: np.ndarray, engineered: bool) -> Self:
        terms = (*_columns(schema, engineered), *(_ratios(schema) if engineered else ()))
        values = np.ma.masked_invalid([term.compute(X) for term in terms])
        sd = values.std(axis=1).filled(0)
        return cls(terms=terms, mean=values.mean(axis=1).filled(0), sd=np.where(sd > 1e-12, sd, 1))

    def transform(self, X: np.ndarray) -> np.ndarray:
        values = np.column_stack([term.compute(X) for term in self.terms])
        return np.nan_to_num((values - self.mean) / self.sd)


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
    parts = [amounts(Role.WATER), amounts(Role.ADMIXTURE), amounts(*AGGREGATES)]
    terms = [Term(over=part, under=binder) for part in parts if part]
    if len(binder) > 1:
        terms += [Term(over=binder), *(Term(over=(i,), under=binder) for i in binder)]
    return terms
