"""The fitted model: the user's columns in; a prediction, its interval and a warning out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.conform import conform
from pozzolan.data.dataset import Dataset
from pozzolan.data.derived import find_formulas
from pozzolan.data.formula import Formula
from pozzolan.data.reading import Table, from_frame
from pozzolan.data.schema import Schema
from pozzolan.learn.blend import predictor
from pozzolan.learn.domain import Domain
from pozzolan.learn.intervals import Intervals, Residuals
from pozzolan.learn.member import Member

CHUNK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class Model:
    """A weighted mean of `members`, with the real rows that it learned from. Classes have no `intervals`.

    `formulas` say which inputs followed from others in those rows.
    """

    data: Dataset
    members: dict[str, Member]
    weights: dict[str, float]
    domain: Domain
    intervals: Intervals | None
    formulas: tuple[Formula, ...] = ()

    @classmethod
    def around(cls, data: Dataset, members: dict[str, Member], weights: dict[str, float]) -> Self:
        """Members that were fitted on `data`, as yet without intervals."""
        return cls(data, members, weights, Domain.fit(data), None, tuple(find_formulas(data.schema, data.X)))

    def calibrated(self, residuals: Residuals | None, confidence_level: float) -> Self:
        if residuals is None or self.schema.target.classes:
            return self
        return replace(self, intervals=Intervals.fit(residuals, self.domain.spacing, confidence_level))

    def only(self, name: str) -> Self:
        return replace(self, members={name: self.members[name]}, weights={name: 1.0})

    @property
    def schema(self) -> Schema:
        return self.data.schema

    def predict(self, mixes: pd.DataFrame | Table) -> pd.DataFrame:
        """`prediction`, `lower`, `upper` and `warning`, or `prediction`, `probability` and `warning`.

        Columns are found by name, and converted where their headers give another unit.
        """
        table = from_frame(mixes) if isinstance(mixes, pd.DataFrame) else mixes
        X, warnings = conform(table, self.schema)
        answers = self.answer(X)
        answers["warning"] = np.array([text.strip() for text in warnings + answers["warning"]], dtype=object)
        return pd.DataFrame(answers, mixes.index if isinstance(mixes, pd.DataFrame) else table.values.index)

    def answer(self, X: np.ndarray) -> dict[str, np.ndarray]:
        """The columns of `predict`, for inputs that are already a matrix in the schema's order."""
        estimate = self.estimate(X)
        distances, _ = self.domain.nearest(X)
        warnings = self.domain.warn(self.schema, X, distances)
        for formula in self.formulas:
            name, words = self.schema.names[formula.column], formula.words(self.schema)
            warnings[formula.is_broken(X)] += f"{name} does not follow from {words}, as it did in training. "
        if self.intervals is None:
            labels = np.array(self.schema.target.classes, dtype=object)[estimate.argmax(axis=1)]
            return {"prediction": labels, "probability": estimate.max(axis=1), "warning": warnings}
        lower, upper = self.intervals.around(estimate, distances)
        return {
            "prediction": estimate,
            "lower": lower,
            "upper": upper,
            "warning": warnings + self.intervals.caveat,
        }

    def estimate(self, X: np.ndarray) -> np.ndarray:
        """A number per row, or for classes a row of probabilities."""
        predict = predictor(self.members, self.weights)
        return np.concatenate(
            [predict(X[start : start + CHUNK_ROWS]) for start in range(0, len(X), CHUNK_ROWS)]
        )
