"""A table's rows as a plant counts them: the specimens of one batch, broken at one age, are one test."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.columns.units import convert
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.mixes.columns import FEWEST_AMOUNTS
from pozzolan.data.mixes.grouping import find_batches
from pozzolan.data.schema import CONDITIONS, INGREDIENTS, Role, Schema

STANDARD_AGE = 28.0
USUAL_AGES = np.array([1, 2, 3, 7, 14, 28, 56, 90, 180, 365])
LATE = 0.26  # on a log scale, so that a 7-day test that waits out a weekend is still one


@dataclass(frozen=True, eq=False)
class BatchTests:
    """Arrays with an entry for each test, in the order of casting. `of_row` gives each row's test.

    `logs` is the mean logarithm of a test's `counts` results. `kinds` has its usual age in days, and then
    its curing and type of specimen, where the table has those.
    """

    rows: np.ndarray
    of_row: np.ndarray
    X: np.ndarray
    logs: np.ndarray
    counts: np.ndarray
    batches: np.ndarray
    kinds: np.ndarray
    dates: np.ndarray | None

    @classmethod
    def of(
        cls,
        schema: Schema,
        X: np.ndarray,
        y: np.ndarray,
        dates: np.ndarray | None,
        batches: np.ndarray | None = None,
    ) -> Self:
        """Every result must be above zero, and every row dated if any is."""
        batches, kinds = number_batches(schema, X, dates) if batches is None else batches, kinds_of(schema, X)
        of_row = number_rows(batches, *kinds.T)
        _, rows, counts = np.unique(of_row, return_index=True, return_counts=True)
        logs = np.bincount(of_row, np.log(y)) / counts
        dates = None if dates is None else dates[rows]
        return cls(rows, of_row, X[rows], logs, counts, batches[rows], kinds[rows], dates)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ages(self) -> np.ndarray:
        return self.kinds[:, 0]

    def take(self, tests: np.ndarray) -> Self:
        """Some of the tests. `of_row` no longer applies."""
        arrays = {
            name: each[tests] for name, each in vars(self).items() if name != "of_row" and each is not None
        }
        return replace(self, **arrays)

    def at_age(self, schema: Schema, days: float) -> Self:
        X = at_age(schema, self.X, days)
        return replace(self, X=X, kinds=kinds_of(schema, X))

    def judging(self, age: float) -> np.ndarray:
        """For each batch, its test at this age, or else the last before it, or else the first after."""
        order = np.lexsort((abs(self.ages - age), self.ages > age, self.batches))
        return order[np.unique(self.batches[order], return_index=True)[1]]


def number_batches(schema: Schema, X: np.ndarray, dates: np.ndarray | None) -> np.ndarray:
    """Numbers from 0 in the order of casting. Rows with one date and the same amounts are one batch."""
    if dates is None:
        return pd.factorize(find_batches(schema, X))[0]
    alike = number_rows(dates, *X.T[amount_positions(schema)])
    return number_rows(dates, pd.factorize(alike)[0])


def are_batches(lines: pd.Index, schema: Schema, X: np.ndarray) -> bool:
    """Whether each line of the file was a batch, as when it had a column of results for each age."""
    return lines.has_duplicates and number_rows(lines, ages_in_days(schema, X)).max() >= lines.nunique()


def amount_positions(schema: Schema) -> list[int]:
    amounts = schema.positions(*INGREDIENTS, Role.WATER_BINDER)
    return amounts if len(amounts) >= FEWEST_AMOUNTS else schema.composition


def ages_in_days(schema: Schema, X: np.ndarray) -> np.ndarray:
    """With no age among the inputs, every result is at the target's own age, or else at the standard one."""
    usual = schema.target.age or STANDARD_AGE
    if schema.age is None:
        return np.full(len(X), usual)
    days = convert(X[:, schema.age], schema.inputs[schema.age].unit or "days", "days")
    return np.where(days > 0, days, usual)


def at_age(schema: Schema, X: np.ndarray, days: float) -> np.ndarray:
    aged = X.copy()
    if schema.age is not None:
        aged[:, schema.age] = convert(days, "days", schema.inputs[schema.age].unit or "days")
    return aged


def kinds_of(schema: Schema, X: np.ndarray) -> np.ndarray:
    days = ages_in_days(schema, X)
    gaps = abs(np.log(days[:, None] / USUAL_AGES))
    ages = np.where(gaps.min(axis=1) <= LATE, USUAL_AGES[gaps.argmin(axis=1)], days)
    labelled = [bool(column.categories) and column.role in CONDITIONS for column in schema.inputs]
    return np.column_stack([ages, np.nan_to_num(X[:, labelled], nan=-1)])


def judged_age(ages: np.ndarray) -> float:
    """The age at which a plant judges its concrete: 28 days, unless it seldom tests then."""
    counts = pd.Series(ages).value_counts()
    is_usual = counts.get(STANDARD_AGE, 0) >= counts.max() / 4
    return STANDARD_AGE if is_usual else float(counts.index[counts >= counts.max() / 2].max())
