"""Answers for the batches of a table that have an early result, and are waiting for the one that counts."""

from typing import TYPE_CHECKING

import numpy as np

from pozzolan.data.matching.conform import measured
from pozzolan.data.matching.dates import timeline_of
from pozzolan.data.matching.matches import find_column
from pozzolan.data.mixes.batch_tests import STANDARD_AGE, are_batches, kinds_of, number_batches
from pozzolan.data.reading import Table
from pozzolan.errors import PozzolanError
from pozzolan.models.early import Forecasts, forecast_from_early
from pozzolan.models.history import History

if TYPE_CHECKING:
    from pozzolan.models.model import Model


def with_early_results(
    model: "Model", table: Table, X: np.ndarray, dates: np.ndarray | None, answers: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Each waiting batch's forecast, in columns of its own and as the prediction of its untested row."""
    y = _results(model, table)
    if y is None or not (np.isnan(y).any() or (kinds_of(model.schema, X)[:, 0] < STANDARD_AGE).any()):
        return answers
    if (history := model.history) is None:
        return answers
    found = forecast_waiting(model, history, X, y, dates, _batches(model, table, X))
    if not len(found.rows):
        return answers
    is_due = kinds_of(model.schema, X[found.rows])[:, 0] == history.age
    answers, name = dict(answers), f"{history.age:g}-day forecast"
    added = {"prediction": name, "lower": f"{name} lower", "upper": f"{name} upper"}
    for (own, header), values in zip(added.items(), found[1:], strict=True):
        answers[header] = np.full(len(X), np.nan)
        answers[header][found.rows] = values
        answers[own][found.rows[is_due]] = values[is_due]
    return answers


def forecast_waiting(
    model: "Model",
    history: History,
    X: np.ndarray,
    y: np.ndarray,
    dates: np.ndarray | None,
    batches: np.ndarray,
    shift: np.ndarray | float = 0,
) -> Forecasts:
    """The later strength of each batch that has an early one. `shift` is a known change in the level."""
    season = 0 if dates is None else history.level.season(dates)
    confidence_level = model.intervals.confidence_level if model.intervals else 0.9
    logs = history.logs_at(model.level, steady=False)
    return forecast_from_early(history, logs, X, y, batches, confidence_level, shift + season)


def _results(model: "Model", table: Table) -> np.ndarray | None:
    schema = model.schema
    if schema.age is None or not schema.target.is_strength or model.intervals is None:
        return None
    try:
        y = measured(table, schema) if find_column(table, schema.target) else None
    except PozzolanError:  # a prediction needs no results, so one that cannot be read is no reason to stop
        return None
    return y if y is not None and (y > 0).any() else None


def _batches(model: "Model", table: Table, X: np.ndarray) -> np.ndarray:
    """The tests that shared a row of the file, or else those with the same amounts and date of casting."""
    if are_batches(table.values.index, model.schema, X):
        return table.values.index.to_numpy()
    timeline = timeline_of(table, model.schema)
    # Either order of day and month tells the dates apart.
    dates = np.fmin(*timeline.readings[timeline.cast].T) if timeline.cast else None
    return number_batches(model.schema, X, None if dates is None else np.nan_to_num(dates))
