"""Where a model may be used: inside the tested ranges, and near a tested mix."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from pozzolan.data.dataset import Dataset
from pozzolan.data.schema import Schema
from pozzolan.learn.features import Features
from pozzolan.record import Array, Record

FAR_QUANTILE = 0.96


class Domain(Record):
    """`tested` holds each training mix once, in standardised units of its composition.

    A mix is far when it is further than `reach` from them all, as few tested mixes are from the rest.
    """

    low: Array
    high: Array
    features: Features
    tested: Array
    rows: Array
    spacing: float
    reach: float

    @classmethod
    def fit(cls, data: Dataset) -> Self:
        rows = data.first_rows
        columns = data.schema.composition or list(range(len(data.schema.inputs)))
        every = Features.fit(data.schema, data.X[rows], engineered=False)
        kept = [i for i, term in enumerate(every.terms) if term.over[0] in columns]
        terms = tuple(every.terms[i] for i in kept)
        # A rare category would otherwise be many deviations from everything.
        sd = np.where([term.category is None for term in terms], every.sd[kept], 1)
        features = Features(terms=terms, mean=every.mean[kept], sd=sd)
        tested = features.transform(data.X[rows])
        gaps = KDTree(tested).query(tested, k=2)[0][:, 1]
        known = np.ma.masked_invalid(data.X)
        return cls(
            low=known.min(axis=0).filled(np.nan),
            high=known.max(axis=0).filled(np.nan),
            features=features,
            tested=tested,
            rows=rows,
            spacing=np.median(gaps) or 1,
            reach=np.quantile(gaps, FAR_QUANTILE, method="higher"),
        )

    def nearest(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distance to the nearest tested mix, and that mix's first training row."""
        distances, mixes = self._tree.query(self.features.transform(X))
        return distances, self.rows[mixes]

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The tested ranges, widened a hair, since a converted unit does not come back exactly."""
        slack = 1e-9 * np.abs(self.high)
        return self.low - slack, self.high + slack

    def outside(self, X: np.ndarray) -> np.ndarray:
        low, high = self.bounds
        return (low > X) | (high < X)

    def warn(self, schema: Schema, X: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """One sentence for each row that is outside the domain, and an empty one for the rest."""
        outside, warnings = self.outside(X), np.full(len(X), "", dtype=object)
        for i in np.flatnonzero(outside.any(axis=0)):
            if not (column := schema.inputs[i]).categories:
                text = f"{column.name} is outside the tested range, {self.low[i]:g} to {self.high[i]:g}. "
                warnings[outside[:, i]] += text
        far = (distances > self.reach) & (warnings == "")
        warnings[far] = "Each input is in range, but no tested mix is like this one. "
        return warnings

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.tested)
