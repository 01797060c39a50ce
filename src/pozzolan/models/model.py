"""The fitted model: the user's columns in; a prediction, its interval and a warning out."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pandas as pd

from pozzolan.data.columns.derived import find_formulas
from pozzolan.data.columns.formula import Formula
from pozzolan.data.columns.headers import closest
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.dates import dates_of
from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.matching.precedent import Precedent
from pozzolan.data.reading import Table, from_frame
from pozzolan.data.schema import DateOrder, Schema
from pozzolan.models.blend import predictor
from pozzolan.models.domain import Domain
from pozzolan.models.forecast import Forecast
from pozzolan.models.further import beside, with_every_column
from pozzolan.models.gaussian_process import GaussianProcess
from pozzolan.models.history import History
from pozzolan.models.intervals import Intervals, OwnIntervals, Residuals
from pozzolan.models.level import Level
from pozzolan.models.member import Member
from pozzolan.models.request import notes_on, read_request
from pozzolan.models.untested import Departure, Untested
from pozzolan.models.waiting import with_early_results

CHUNK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class Model:
    """A weighted mean of `members`, with the real rows that it learned from. Classes have no `intervals`.

    `formulas` say which inputs followed from others in those rows. `further` are the models of the other
    targets that were trained with this one. Only `predict` and `notes` speak for them too.
    With a `level`, the members learned the rows as they would be at the latest level, in an average season.
    `new_source` are the intervals for a source that is not among the table's own.
    """

    data: Dataset
    members: dict[str, Member]
    weights: dict[str, float]
    domain: Domain
    intervals: Intervals | OwnIntervals | None
    formulas: tuple[Formula, ...] = ()
    further: tuple["Model", ...] = ()
    level: Level | None = None
    new_source: Intervals | None = None

    @classmethod
    def around(cls, data: Dataset, members: dict[str, Member], weights: dict[str, float]) -> Self:
        """Members that were fitted on `data`, as yet without intervals."""
        return cls(data, members, weights, Domain.fit(data), None, tuple(find_formulas(data.schema, data.X)))

    def calibrated(self, residuals: Residuals | None, confidence_level: float) -> Self:
        if residuals is None or self.schema.target.classes:
            return self
        intervals = Intervals.fit(residuals, self.domain.spacing, confidence_level, self.ceiling)
        return replace(self, intervals=intervals)

    def with_own_intervals(self, confidence_level: float) -> Self:
        """With intervals from the Gaussian process's own variance, which need no held-out errors."""
        assert self.process
        intervals = OwnIntervals(confidence_level=confidence_level, mixes=self.data.mix_count)
        return replace(self, intervals=intervals)

    def only(self, name: str) -> Self:
        return replace(self, members={name: self.members[name]}, weights={name: 1.0})

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @property
    def properties(self) -> tuple["Model", ...]:
        """A model of each target alone."""
        return (replace(self, further=()), *self.further) if self.further else (self,)

    def for_target(self, name: str) -> "Model | None":
        """The model of the one target that has this name, if there is one."""
        by_name = {each.schema.target.name: each for each in self.properties}
        return by_name[found[0]] if len(found := closest(name, by_name)) == 1 else None

    @property
    def ceiling(self) -> float:
        """The greatest value that it can predict, such as the height of the slump cone."""
        scale = next(iter(self.members.values())).wrapping.scale
        return scale.ceiling if scale else np.inf

    @property
    def process(self) -> GaussianProcess | None:
        """The Gaussian process among the members, if there is one."""
        return next(filter(None, (self.members[name].process for name in self.weights)), None)

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The names of the table's sources. A row with no name is taken for a lone source's."""
        names = set(self.data.sources)
        return tuple(sorted(names if len(names) > 1 else {*names, ""}))

    @cached_property
    def untested(self) -> Untested | None:
        """What finds ingredients and ages that the table lacks, if general knowledge applies."""
        if not self.process or not self.process.space.knowledge:
            return None
        tested = np.vstack([self.data.X, self.process.X])  # which has the borrowed rows too
        return Untested(self.schema, tested, self.process.space, self.precedent.formulas)

    @cached_property
    def history(self) -> History | None:
        return History.of(self.data)

    def season(self, dates: np.ndarray | None) -> np.ndarray | float:
        """What an estimate is multiplied by for these dates of casting."""
        return 1.0 if self.level is None or dates is None else np.exp(self.level.season(dates))

    @cached_property
    def precedent(self) -> Precedent:
        return Precedent(self.data, self.formulas)

    def predict(
        self,
        mixes: pd.DataFrame | Table,
        columns: Mapping[str, str | None] | None = None,
        units: Mapping[str, str] | None = None,
        dates: DateOrder | None = None,
    ) -> pd.DataFrame:
        """`prediction`, `lower`, `upper` and `warning`, or `prediction`, `probability` and `warning`.

        Columns are found by name or by meaning, and their units are converted. Where a header does not
        tell, `columns` maps it to the model's column, or to None to leave it aside, and `units` to its unit.
        A frame with a column of results for each age is answered at each, with the age beside the answer.
        A batch with only an early result is forecast from that. `dates` is "day-first" or "month-first".
        Each further target adds the same columns under its name, such as `Slump lower`, but shares `warning`.
        """
        given = from_frame(mixes) if isinstance(mixes, pd.DataFrame) else mixes
        given = name_columns(given, self.whole_schema, columns, units, date_order=dates)
        table = self.lengthen(given)
        answers = self._answer_table(table)
        for other in self.further:
            answers = beside(answers, other.schema.target.name, other._answer_table(table))
        index = table.values.index
        if table is not given:
            targets = [each.schema.target.name for each in (self, *self.further)]
            added = [name for name in table.values if name not in (*given.values, *targets)]
            answers = {name: table.values[name].to_numpy() for name in added} | answers
        if isinstance(mixes, pd.DataFrame):
            index = mixes.index if table is given else mixes.index[index - 1]
            _log_once(self.notes(table))
        return pd.DataFrame(answers, index)

    def notes(self, table: Table) -> tuple[str, ...]:
        """Each match that is not by name, each conversion, and the columns of the table that are not used."""
        return tuple(dict.fromkeys(note for each in (self, *self.further) for note in notes_on(each, table)))

    @cached_property
    def whole_schema(self) -> Schema:
        """The schema with the columns of the further targets too, for a user to name them."""
        return with_every_column(self.schema, [each.schema for each in self.further])

    def lengthen(self, table: Table, only_results: bool = False) -> Table:
        """The table with a row for each age, if it has a column for each age of any of the targets."""
        for each in (self, *self.further):
            table = lengthen(table, each.schema, only_results)
        return table

    def _answer_table(self, table: Table) -> dict[str, np.ndarray]:
        X, warnings, sources, further = read_request(self, table)
        dates = dates_of(table, self.schema, X) if self.level and self.level.wave.any() else None
        answers = with_early_results(self, table, X, dates, self.answer(X, sources, dates, further))
        answers["warning"] = np.array([text.strip() for text in warnings + answers["warning"]], dtype=object)
        return answers

    def answer(
        self,
        X: np.ndarray,
        sources: np.ndarray | None = None,
        dates: np.ndarray | None = None,
        further: Departure | None = None,
    ) -> dict[str, np.ndarray]:
        """The columns of `predict`, for inputs that are already a matrix in the schema's order."""
        forecast = Forecast(self, X, sources, further)
        estimate, warnings = forecast.estimate, forecast.warnings
        for formula in self.formulas:
            if (broken := formula.is_broken(X)).any():
                broken[broken] = ~self.precedent.is_tested(X[broken])
                name, words = self.schema.names[formula.column], formula.words(self.schema)
                warnings[broken] += f"{name} does not follow from {words}, as it did in training. "
        if self.intervals is None:
            labels = np.array(self.schema.target.classes, dtype=object)[estimate.argmax(axis=1)]
            return {"prediction": labels, "probability": estimate.max(axis=1), "warning": warnings}
        (lower, upper), season = forecast.bounds(), self.season(dates)
        return {
            "prediction": estimate * season,
            "lower": lower * season,
            "upper": upper * season,
            "warning": warnings + self.intervals.caveat,
        }

    def estimate(self, X: np.ndarray, sources: np.ndarray | None = None) -> np.ndarray:
        """A number per row, or for classes a row of probabilities. `sources` are the rows' own, by name."""
        chunks = (slice(start, start + CHUNK_ROWS) for start in range(0, len(X), CHUNK_ROWS))
        parts = [self._blend(X[rows], None if sources is None else sources[rows]) for rows in chunks]
        return np.minimum(np.concatenate(parts), self.ceiling)  # which a mean can pass by rounding

    def _blend(self, X: np.ndarray, sources: np.ndarray | None) -> np.ndarray:
        """Trees know nothing of an untested ingredient or age, so the process alone gives its effect."""
        predict = predictor(self.members, self.weights, sources)
        if len(self.weights) == 1 or not self.untested or not (rows := self.untested.finds(X)).any():
            return predict(X)
        assert self.process
        familiar, own = X.copy(), None if sources is None else sources[rows]
        familiar[rows] = self.untested.familiar(X[rows])
        estimate = predict(familiar)
        asked, known = (self.process.predict(each[rows], own) for each in (X, familiar))
        estimate[rows] *= np.divide(asked, known, out=np.ones(len(known)), where=known > 0)
        return estimate

    def bounds(self, X: np.ndarray, sources: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper end of each row's interval."""
        return Forecast(self, X, sources).bounds()


@lru_cache(maxsize=32)  # a loop or a server sends the same headers many times
def _log_once(notes: tuple[str, ...]) -> None:
    for note in notes:
        logging.getLogger("pozzolan").warning(note)
