"""What a table of repeated designs shows with no model's help: each design's strength, and its scatter.

A flexible model has partly learned its training batches by heart, so its errors on them understate the
scatter. Here a design at one age has one mean, and a batch differs from it by small linear terms.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes.batch_tests import BatchTests, ages_in_days, judged_age, kinds_of
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.schema import Schema
from pozzolan.models.features import Features
from pozzolan.models.known_designs import DEVIATIONS, KnownDesigns
from pozzolan.models.level import Level, fit_level

FEWEST_BATCHES = 3  # of a design at one age, for their mean to stand for it
MOST_FITTED = 20_000  # tests. More would cost memory and tell nothing new.


class Placing(NamedTuple):
    """For each new row: the nearest design, and the `series` of its tests at the row's age, or -1.

    `changes` is how far the row's amounts are from that design's, as a share.
    """

    designs: np.ndarray
    series: np.ndarray
    changes: np.ndarray
    is_batch: np.ndarray


@dataclass(frozen=True, eq=False)
class History:
    """A series is the tests of one design that are of one kind, such as its 28-day cubes.

    `y` has the rows' results, and `mixes` the hash of each design.
    """

    schema: Schema
    tests: BatchTests
    y: np.ndarray
    mixes: np.ndarray
    known: KnownDesigns
    series: np.ndarray

    @classmethod
    def of(cls, data: Dataset) -> Self | None:
        """None for classes, and for a quantity that is not above zero, which has no relative scatter."""
        if data.schema.target.classes or np.mean(data.y > 0) < 0.9:
            return None
        has_date = np.zeros(len(data), dtype=bool) if data.dates is None else np.isfinite(data.dates)
        is_dated = has_date.mean() > 0.5
        data = data.take((data.y > 0) & (has_date | (not is_dated)))
        tests = BatchTests.of(data.schema, data.X, data.y, data.dates if is_dated else None)
        known = KnownDesigns.find(data.schema, tests.X, data.mixes[tests.rows])
        mixes = data.mixes[tests.rows[np.unique(known.of_test, return_index=True)[1]]]
        return cls(data.schema, tests, data.y, mixes, known, number_rows(known.of_test, *tests.kinds.T))

    @property
    def designs(self) -> np.ndarray:
        return self.known.of_test

    @cached_property
    def age(self) -> float:
        return judged_age(self.tests.ages)

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many tests each series has."""
        return np.bincount(self.series)

    @cached_property
    def repeated(self) -> np.ndarray:
        """Which tests are of a series that is long enough to stand for its design."""
        return self.sizes[self.series] >= FEWEST_BATCHES

    @property
    def level(self) -> Level:
        return self._fitted[0]

    def logs_at(self, level: Level | None, steady: bool = True) -> np.ndarray:
        """The tests in an average season, and at the latest `level` if a model follows one.

        If `steady`, each is also as it would be with its design's usual inputs.
        """
        logs = self.tests.logs - steady * self.effect_of_inputs(self.tests.X, self.series)
        if (dates := self.tests.dates) is None:
            return logs
        return logs - self.level.season(dates) - (0 if level is None else level.drift(dates))

    def means(self, logs: np.ndarray) -> np.ndarray:
        """Of each series."""
        return np.bincount(self.series, logs) / self.sizes

    def effect_of_inputs(self, X: np.ndarray, series: np.ndarray) -> np.ndarray:
        """How much stronger each row should be than its series, by how it was weighed and kept."""
        return self._deviations(X, series) @ self._fitted[1]

    @cached_property
    def centres(self) -> np.ndarray:
        """The usual inputs of each series."""
        by_series = pd.DataFrame(self.tests.X).groupby(self.series)
        labelled = [bool(column.categories) for column in self.schema.inputs]
        return np.where(labelled, by_series.first(), by_series.mean())

    def place(self, X: np.ndarray) -> Placing:
        designs, changes, is_batch = self.known.nearest(X)
        ours = np.c_[self.designs, self.tests.kinds][np.unique(self.series, return_index=True)[1]]
        keys = number_rows(*np.r_[ours, np.c_[designs, kinds_of(self.schema, X)]].T)
        series = pd.Index(keys[: len(ours)]).get_indexer(keys[len(ours) :])
        series[self.sizes[series] < FEWEST_BATCHES] = -1
        return Placing(designs, series, changes, is_batch)

    @cached_property
    def _fitted(self) -> tuple[Level, np.ndarray]:
        tests, count = self.tests, len(self.tests)
        rows = np.arange(count)
        if count > MOST_FITTED:  # the latest quarter in full, and a sample of the rest
            rows = np.unique(
                np.r_[np.linspace(0, count - 1, MOST_FITTED, dtype=int), rows[-MOST_FITTED // 4 :]]
            )
        F = self._deviations(tests.X[rows], self.series[rows])
        dates = None if tests.dates is None else tests.dates[rows]
        tests_a_batch = len(rows) / len(np.unique(tests.batches[rows]))
        # A mistyped result would otherwise pass for a step.
        usual = pd.Series(tests.logs).groupby(self.series).transform("median").to_numpy()[rows]
        logs = usual + np.clip(tests.logs[rows] - usual, -0.4, 0.4)
        return fit_level(logs, F, self.series[rows], dates, tests_a_batch)

    @cached_property
    def _features(self) -> Features:
        return Features.fit(self.schema, self.tests.X, engineered=False)

    def _terms(self, X: np.ndarray) -> np.ndarray:
        """The inputs as numbers, with the age as how late the test was."""
        values = np.column_stack([term.compute(X) for term in self._features.terms])
        if self.schema.age is not None:
            lateness = np.log(ages_in_days(self.schema, X) / kinds_of(self.schema, X)[:, 0])
            values[:, self._features.column_of(self.schema.age)] = lateness
        return values

    @cached_property
    def _usual_terms(self) -> tuple[np.ndarray, np.ndarray]:
        """Each term's mean in each series, and its standard deviation within them, if it has any."""
        values = self._terms(self.tests.X)
        means = pd.DataFrame(values).groupby(self.series).mean().to_numpy()
        spread = np.nan_to_num(values - means[self.series]).std(axis=0)
        return means, np.where(spread > 1e-9, spread, np.inf)

    def _deviations(self, X: np.ndarray, series: np.ndarray) -> np.ndarray:
        means, spread = self._usual_terms
        return np.nan_to_num((self._terms(X) - means[series]) / spread).clip(-DEVIATIONS, DEVIATIONS)
