"""The dates of a table of new rows, read as those of a model's training rows were."""

import numpy as np

from pozzolan.data.columns.timeline import Timeline, find_timeline, holds_dates
from pozzolan.data.matching.naming import NamedTable, names_of
from pozzolan.data.mixes.batch_tests import ages_in_days
from pozzolan.data.reading import Table
from pozzolan.data.schema import Schema


def timeline_of(table: Table, schema: Schema) -> Timeline:
    """A column that was in training has the order of day and month that it had there."""
    cast, order = (table.date, table.date_order) if isinstance(table, NamedTable) else (None, None)
    aside, known = [*dict(names_of(table)), *schema.names], schema.date_column
    is_there = not cast and known in table.values and known not in aside
    if known and is_there and holds_dates(known, table.values[known], is_named=True):
        cast, order = known, order or schema.date_order
    return find_timeline(table, order, cast, aside)


def dates_of(table: Table, schema: Schema, X: np.ndarray) -> np.ndarray | None:
    """Each row's date of casting, or None if the table has no dates. `X` has the same rows."""
    return timeline_of(table, schema).cast_on(ages_in_days(schema, X))
