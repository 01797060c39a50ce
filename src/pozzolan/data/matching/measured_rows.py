"""Measured rows from another file, set beside the table that a model learned from."""

from typing import NamedTuple

import numpy as np

from pozzolan.data.columns.values import as_labels, is_among
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import conform, measured
from pozzolan.data.matching.dates import timeline_of
from pozzolan.data.matching.matches import find_column
from pozzolan.data.matching.precedent import Precedent
from pozzolan.data.mixes.batch_tests import ages_in_days
from pozzolan.data.mixes.clusters import number_rows
from pozzolan.data.mixes.grouping import find_mixes
from pozzolan.data.reading import Table
from pozzolan.data.schema import Column, Schema


class NewRows(NamedTuple):
    """`data` has the rows with a result. `seen` marks those of mixes that the earlier table has too."""

    data: Dataset
    seen: np.ndarray
    warnings: np.ndarray


def read_new_rows(
    table: Table, schema: Schema, earlier: Dataset, precedent: Precedent | None = None
) -> NewRows:
    """`schema` is the earlier table's, perhaps with other headers for its columns."""
    (X, warnings), y = conform(table, schema, precedent), measured(table, schema)
    known, timeline = ~np.isnan(y), timeline_of(table, schema)
    # Dates that are in doubt are asked about only where the model has a use for them.
    dates = None if timeline.doubt and earlier.dates is None else timeline.cast_on(ages_in_days(schema, X))
    X, y = X[known], y[known].astype(earlier.y.dtype)
    labels = _mix_labels(table, schema)[known]
    both, blank = np.vstack([earlier.X, X]), np.full(len(earlier), "", dtype=object)
    together = find_mixes(
        earlier.schema, both, np.r_[blank, labels], y=np.r_[earlier.y, y], trust_labels=False
    )
    trained, mixes = np.split(together, [len(earlier)])
    # A blank takes its value from the rows above, which may part a row from its own copy.
    rows_before, rows = np.split(number_rows(*both.T), [len(earlier)])
    seen = np.isin(mixes, np.r_[trained, mixes[np.isin(rows, rows_before)]])
    if (is_known := is_among(labels, schema.mix_labels)).any():
        # Another study may reuse a code such as M1, so a known code counts beside amounts that are known too.
        codes = np.where(np.r_[np.ones(len(earlier), dtype=bool), is_known], "known", "")
        before, after = np.split(find_mixes(earlier.schema, both, codes, trust_labels=False), [len(earlier)])
        seen |= np.isin(mixes, mixes[is_known & np.isin(after, before)])
    origins = np.array([f"{table.name}:{row}" for row in table.values.index[known]], dtype=object)
    data = Dataset(
        earlier.schema,
        X,
        y,
        mixes,
        np.full(len(y), "", dtype=object),
        origins,
        None if dates is None else dates[known],
    )
    return NewRows(data, seen, warnings[known])


def _mix_labels(table: Table, schema: Schema) -> np.ndarray:
    """Blank unless training joined rows by a label, and this table has that column too."""
    match = find_column(table, Column(name=schema.mix_column)) if schema.mix_column else None
    return as_labels(table.values[match.header].to_numpy()) if match else np.full(len(table.values), "")
