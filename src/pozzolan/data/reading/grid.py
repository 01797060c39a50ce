"""The cells of a file before its table is found, and how many there may be."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pozzolan.data.reading.cells import kind_of
from pozzolan.errors import PozzolanError

MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 20_000_000
MAX_BYTES = 100_000_000
HEAD_ROWS = 100  # the header is looked for in this many rows, which do not count against the limit


@dataclass(frozen=True)
class Grid:
    name: str
    cells: np.ndarray  # rows by columns of stripped text, or floats where the format stores numbers
    lines: np.ndarray  # each row's number as the user sees it
    notes: tuple[str, ...] = ()
    separator: str | None = None
    fields: np.ndarray | None = None  # in delimited text, how many fields each row has
    blank_rows: int = 0  # those already left out of `cells`
    hidden: frozenset[int] = frozenset()  # the lines that a workbook does not show
    copied_sideways: np.ndarray | None = None  # the cells that only repeat a merged cell to their left

    @cached_property
    def kinds(self) -> np.ndarray:
        """Each cell's `Kind`."""
        codes, distinct = pd.factorize(self.cells.ravel())
        return np.fromiter(map(kind_of, distinct), np.int8)[codes].reshape(self.cells.shape)


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise PozzolanError(
            f"{name} holds {size / 1e6:,.0f} MB once unpacked, over the limit of {MAX_BYTES / 1e6:.0f} MB. "
            "Save the table alone, or a part of it."
        )


def check_shape(rows: int, columns: int, name: str) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise PozzolanError(
                f"{name} is over the limit of {limit:,} {what}. Split it, or delete what is not needed."
            )
