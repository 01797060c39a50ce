"""Measured rows from another file, set beside the table that a model learned from."""

from typing import NamedTuple

import numpy as np

from pozzolan.data.conform import conform, measured
from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import find_mixes
from pozzolan.data.reading import Table
from pozzolan.data.schema import Schema


class NewRows(NamedTuple):
    """`data` has the rows with a result. `seen` marks those of mixes that the earlier table has too."""

    data: Dataset
    seen: np.ndarray
    warnings: np.ndarray


def read_new_rows(table: Table, schema: Schema, earlier: Dataset) -> NewRows:
    """`schema` is the earlier table's, perhaps with other headers for its columns."""
    (X, warnings), y = conform(table, schema), measured(table, schema)
    known = ~np.isnan(y)
    X, y = X[known], y[known].astype(earlier.y.dtype)
    trained, mixes = np.split(find_mixes(earlier.schema, np.vstack([earlier.X, X])), [len(earlier)])
    origins = np.array([f"{table.name}:{row}" for row in table.values.index[known]], dtype=object)
    data = Dataset(earlier.schema, X, y, mixes, np.full(len(y), "", dtype=object), origins)
    return NewRows(data, np.isin(mixes, trained), warnings[known])
