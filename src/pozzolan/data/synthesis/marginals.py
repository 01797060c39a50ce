"""From a table's columns to normal scores, and back through the real columns' own quantiles."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pozzolan.data.columns.derived import decimals
from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import CONDITIONS, INGREDIENTS

# A column with no role and this few values may be a code or a sieve size, with nothing in between.
_FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Marginal:
    """One real column: its known values in order, and how often it is missing."""

    ordered: np.ndarray
    missing: float
    continuous: bool
    decimals: int

    def values(self, amount: np.ndarray, absence: np.ndarray) -> np.ndarray:
        """The real quantiles, assigned by rank, so that the share of any value has no sampling error."""
        values = np.full(len(amount), np.nan)
        known = np.argsort(absence, kind="stable")[: round(len(amount) * (1 - self.missing))]
        if len(known):
            values[known[np.argsort(amount[known], kind="stable")]] = self._quantiles(len(known))
        return values

    def _quantiles(self, count: int) -> np.ndarray:
        places = (np.arange(count) + 0.5) / count * len(self.ordered)
        nearest = self.ordered[places.astype(int)]
        present = np.flatnonzero(self.ordered)
        if not self.continuous or not len(present):
            return nearest
        # Nothing lies between leaving an ingredient out and its smallest real dose.
        between = np.interp(places, present + 0.5, self.ordered[present]).round(self.decimals)
        return np.where(nearest == 0, 0, between)


@dataclass(frozen=True, eq=False)
class Marginals:
    """The inputs, then the target. `scores` has each one's amount, then the absence of each with gaps."""

    columns: tuple[Marginal, ...]
    scores: np.ndarray

    @classmethod
    def of(cls, real: Dataset) -> Self:
        table, schema = np.column_stack([real.X, real.y]), real.schema
        named = [bool(column.categories) for column in schema.inputs] + [bool(schema.target.classes)]
        continuous = [
            column.role in INGREDIENTS
            or (column.role not in CONDITIONS and len(np.unique(values)) > _FEW_VALUES)
            for column, values in zip(schema.inputs, real.X.T, strict=True)
        ] + [True]
        guides = _normal_scores(table)
        columns, keys = [], table.copy()
        for i, values in enumerate(table.T):
            if named[i]:
                keys[:, i] = _category_ranks(values, np.delete(guides, i, axis=1))
            missing = np.isnan(values)
            ordered = values[~missing][np.argsort(keys[~missing, i])]
            columns.append(
                Marginal(ordered, missing.mean(), continuous[i] and not named[i], decimals(values))
            )
        gaps = np.isnan(table)
        return cls(tuple(columns), _normal_scores(np.column_stack([keys, gaps[:, gaps.any(axis=0)]])))

    def table(self, scores: np.ndarray) -> np.ndarray:
        amounts, absences = scores.T[: len(self.columns)], iter(scores.T[len(self.columns) :])
        return np.column_stack(
            [
                column.values(amount, next(absences) if column.missing else np.zeros(len(amount)))
                for column, amount in zip(self.columns, amounts, strict=True)
            ]
        )


def _normal_scores(table: np.ndarray) -> np.ndarray:
    frame = pd.DataFrame(table)
    return ndtri(((frame.rank() - 0.5) / frame.count()).fillna(0.5).to_numpy())


def _category_ranks(codes: np.ndarray, guides: np.ndarray) -> np.ndarray:
    """Orders the categories along the column that they separate best, since a copula sees only order."""
    means = pd.DataFrame(guides).groupby(codes).mean()
    spread = means.reindex(codes).var(ddof=0).fillna(0)
    return means[spread.idxmax()].rank(method="first").reindex(codes).to_numpy()
