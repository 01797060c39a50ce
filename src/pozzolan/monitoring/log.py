"""A plant's log, read as the tests that are new to a model."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import conform, measured
from pozzolan.data.matching.dates import dates_of
from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.matching.matches import find_inputs, match_inputs
from pozzolan.data.matching.precedent import Precedent
from pozzolan.data.matching.trained_rows import find_trained
from pozzolan.data.mixes.batch_tests import BatchTests, are_batches, number_batches
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column, Measurement, Role, Schema
from pozzolan.errors import PozzolanError
from pozzolan.models.history import History
from pozzolan.models.model import Model
from pozzolan.wording import listed

_AGE = Column(name="Age at test (days)", role=Role.AGE, unit="days")


@dataclass(frozen=True, eq=False)
class Log:
    """`tests` are the new ones, and `rows` gives the position of each in `table`, which has a row a result.

    `history` may have one input more than the model, as its last: the age, which the model never learned.
    """

    table: Table
    history: History
    tests: BatchTests
    rows: np.ndarray
    warnings: np.ndarray
    seen_rows: int
    notes: tuple[str, ...]


def read_log(model: Model, table: Table) -> Log:
    if (history := model.history) is None:
        raise PozzolanError(
            f"Monitoring follows a result that is a number above zero, such as a strength, "
            f"and {model.schema.target.name!r} is not one."
        )
    schema, trained, given = model.schema, model.data, table
    if aged := _with_age(schema, table):
        schema, table = aged
        trained = replace(trained, schema=schema, X=np.c_[trained.X, np.full(len(trained), history.age)])
    else:
        table = lengthen(table, schema, only_results=True)
    y, (X, warnings) = measured(table, schema), conform(table, schema, Precedent(trained, model.formulas))
    dates, kept, notes = _usable(table, dates_of(table, schema, X), y)
    layout = match_inputs(table, schema, model.precedent.derived)
    notes = (*table.notes[len(given.notes) :], *layout.notes, *notes)
    X, y, dates = X[kept], y[kept], None if dates is None else dates[kept]
    is_seen, batches = (
        find_trained(trained, X, y, dates),
        _batches(trained, X, dates, table.values.index[kept]),
    )
    if aged:
        history = _with_early_tests(trained, X, y, dates, batches, is_seen)
    if dates is not None:  # such as the specimens whose mean was trained on
        of_row = BatchTests.of(schema, X, y, dates).of_row
        is_seen = np.isin(of_row, of_row[is_seen])
    # An early result that was not trained on is no news once its batch's later one has been.
    is_seen |= np.isin(batches, batches[is_seen]) & bool(aged)
    new = ~is_seen
    tests = BatchTests.of(schema, X[new], y[new], None if dates is None else dates[new], batches[new])
    rows = np.flatnonzero(kept)[new][tests.rows]
    return Log(table, history, tests, rows, warnings[rows], int(is_seen.sum()), notes)


def _usable(
    table: Table, dates: np.ndarray | None, y: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray, tuple[str, ...]]:
    """The dates, the rows that can be charted, and notes on the others."""

    def rows(marked: np.ndarray) -> str:
        return listed(table.values.index[marked].unique())

    kept, notes = y > 0, []
    if not kept.any():
        raise PozzolanError(f"No row of {table.name} has a measured result.")
    if (y <= 0).any():
        notes.append(f"A result of zero or less is taken as not tested: row {rows(y <= 0)}.")
    if dates is None:
        notes.append(
            f"{table.name} has no date of casting, so its rows are taken to be in the order of time. "
            "--date names a column of dates."
        )
    elif (undated := kept & np.isnan(dates)).any():
        kept &= ~undated
        notes.append(f"Left out for want of a date that can be read: row {rows(undated)}.")
    return dates, kept, tuple(notes)


def _batches(trained: Dataset, X: np.ndarray, dates: np.ndarray | None, lines: pd.Index) -> np.ndarray:
    if dates is not None:
        return number_batches(trained.schema, X, dates)
    if are_batches(lines, trained.schema, X):
        return pd.factorize(lines)[0]
    # The training rows show whether equal amounts mean one batch, or only one design.
    return pd.factorize(number_batches(trained.schema, np.r_[trained.X, X], None)[len(trained) :])[0]


def _with_age(schema: Schema, table: Table) -> tuple[Schema, Table] | None:
    """For a model of one age, a schema and a table with the log's results at other ages, if it has any."""
    target = schema.target
    if schema.age is not None or not target.is_strength or target.gathered:
        return None
    own = (Measurement(name=target.name, unit=target.unit, age=target.age),) if target.age else ()
    aged = schema.replace(
        inputs=(*schema.inputs, _AGE),
        target=target.replace(gathered=own),
        left_out=tuple(name for name in schema.left_out if read_header(name).age is None),
    )
    long = lengthen(table, aged, only_results=True)
    return (aged, long) if _AGE.name in find_inputs(long, aged) else None


def _with_early_tests(
    trained: Dataset,
    X: np.ndarray,
    y: np.ndarray,
    dates: np.ndarray | None,
    batches: np.ndarray,
    is_seen: np.ndarray,
) -> History:
    """The training rows, with what the log adds of the same batches at other ages."""
    rows = np.isin(batches, batches[is_seen]) & ~is_seen
    history = History.of(trained)
    assert history
    if rows.any() and (dates is None) == (trained.dates is None):
        mixes = history.mixes[history.place(X[rows]).designs]
        blank = np.full(rows.sum(), "", dtype=object)
        early = Dataset(trained.schema, X[rows], y[rows], mixes, blank, blank)
        history = History.of(trained.join(replace(early, dates=None if dates is None else dates[rows])))
        assert history
    return history
