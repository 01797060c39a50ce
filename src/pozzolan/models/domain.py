"""Where a model may be used: inside the tested ranges, near a tested mix, and proportioned like one."""

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.spatial import KDTree

from pozzolan.data.dataset import Dataset
from pozzolan.data.materials.ingredients import Ingredients
from pozzolan.data.materials.proportions import (
    NAMES,
    OTHER_KIND,
    TestedProportions,
    in_steps,
    kinds,
    proportions,
)
from pozzolan.data.schema import Schema
from pozzolan.errors import PozzolanError
from pozzolan.models.features import Features
from pozzolan.record import Array, Record

FAR_QUANTILE = 0.96
# With these, the proportions add up to 3 points to the share of unseen mixes that get a warning, on four
# public tables. `python -m benchmarks.design` measures that share.
ODD_QUANTILE = 0.98
FEWEST_ODD_STEPS = 1.5
STEPS_BEYOND_RANGE = 1
# Of an input's greatest value. A tested 121.75 may have been written as 121.8 in the training table.
ROUNDING = 0.0005


class Domain(Record):
    """`tested` holds each training mix once, in standardised units of its composition.

    A mix is far when it is further than `reach` from them all, as few tested mixes are from the rest.
    `data` is the training table. A model stores that already, and hands it back through `knowing`.
    """

    low: Array
    high: Array
    features: Features
    tested: Array
    rows: Array
    spacing: float
    reach: float
    data: Any = Field(None, exclude=True, repr=False)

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
        gaps = KDTree(tested).query(tested, k=2)[0][:, 1] if len(tested) > 1 else np.zeros(1)
        known = np.ma.masked_invalid(data.X)
        return cls(
            low=known.min(axis=0).filled(np.nan),
            high=known.max(axis=0).filled(np.nan),
            features=features,
            tested=tested,
            rows=rows,
            spacing=float(np.median(gaps)) or 1,
            reach=float(np.quantile(gaps, FAR_QUANTILE, method="higher")),
            data=data,
        )

    def knowing(self, data: Dataset) -> Self:
        return self.replace(data=data)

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
        beyond = np.fmax(self.low - X, X - self.high)
        outside, warnings = beyond > ROUNDING * np.abs(self.high), np.full(len(X), "", dtype=object)
        for i in np.flatnonzero(outside.any(axis=0)):
            if not (column := schema.inputs[i]).categories:
                text = f"{column.name} is outside the tested range, {self.low[i]:g} to {self.high[i]:g}. "
                warnings[outside[:, i]] += text
        far = (distances > self.reach) & (warnings == "")
        if self.data is not None and far.any():
            # The rows of one mix may differ a little, and `tested` holds only the first.
            far[far] = self._every_row.query(self.features.transform(X[far]))[0] > self.reach + 1e-9
        warnings[far] = "Each input is in range, but no tested mix is like this one. "
        if self._proportions is not None:
            known = ~np.isnan(X[:, self._proportions.parts.positions]).any(axis=1)
            if (rows := known & (warnings == "")).any():
                warnings[rows] = self._odd_proportions(self._proportions, X[rows])
        return warnings

    def _odd_proportions(self, tested: TestedProportions, X: np.ndarray) -> np.ndarray:
        """Amounts that are each in range can add up to a mix that nobody has cast, such as a concrete with
        as little water as the driest mortar."""
        values, kind = proportions(tested.parts, X), kinds(tested.parts, X)
        low, high = tested.ranges(kind)
        beyond = abs(in_steps(values) - in_steps(values.clip(low, high)))
        gaps = tested.nearest(values, kind)[0][:, 0]
        warnings = np.full(len(X), "", dtype=object)
        warnings[gaps > self._odd_steps] = (
            "No tested mix of this kind has such water, paste, admixture and cement together. "
        )
        for row in np.flatnonzero(beyond.max(axis=1) > STEPS_BEYOND_RANGE):
            i = beyond[row].argmax()
            warnings[row] = (
                f"Its {NAMES[i]} is {values[row, i]:.4g}, and tested mixes of its kind have "
                f"{low[row, i]:.4g} to {high[row, i]:.4g}. "
            )
        warnings[gaps >= OTHER_KIND] = (
            "No tested mix is of this kind, as told by coarse aggregate, fibres, cement and activator. "
        )
        return warnings

    @cached_property
    def _proportions(self) -> TestedProportions | None:
        if self.data is None:
            return None
        try:
            parts = Ingredients.of(self.data.schema)
        except PozzolanError:  # the inputs are not masses in a cubic metre
            return None
        return TestedProportions(parts, self._distinct_rows)

    @cached_property
    def _odd_steps(self) -> float:
        assert self._proportions is not None
        mixes = TestedProportions(self._proportions.parts, self.data.X[self.rows])
        return max(mixes.spacing(ODD_QUANTILE), FEWEST_ODD_STEPS)

    @cached_property
    def _distinct_rows(self) -> np.ndarray:
        """A tree is slow to search where many of its points coincide."""
        columns = sorted({term.over[0] for term in self.features.terms})
        return self.data.X[~pd.DataFrame(self.data.X[:, columns]).duplicated()]

    @cached_property
    def _every_row(self) -> KDTree:
        return KDTree(self.features.transform(self._distinct_rows))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.tested)
