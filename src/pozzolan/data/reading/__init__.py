"""One reader for every command: a user's file, as it was saved, becomes a `Table`.

A format's module gives a `Grid` of cells, `layout` finds the table in it, and `numbers` reads its columns.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan.data.reading.cells import as_cell, as_text
from pozzolan.data.reading.delimited import read_delimited
from pozzolan.data.reading.formatting import OLE, ZIP
from pozzolan.data.reading.grid import Grid, check_bytes, check_shape
from pozzolan.data.reading.layout import find_table
from pozzolan.data.reading.names import distinct_names
from pozzolan.data.reading.numbers import read_columns
from pozzolan.data.reading.workbook import read_workbook
from pozzolan.data.spec import DecimalMark
from pozzolan.errors import PozzolanError

__all__ = ["Table", "from_frame", "read_table"]


@dataclass(frozen=True)
class Table:
    """Rows under unique headers, indexed by the line or row number that the user sees, from 1.

    A column of `values` is float64 when every cell is a number or missing. Any other holds floats, text
    and NaN. `units` has the units found apart from the headers, as written. `notes` say how it was read.
    `unknown` has each column's rows whose cell is an error or a word such as "not reported". Their value is
    NaN, as a blank's is, but they never mean that none of a material was used.
    """

    name: str
    values: pd.DataFrame
    cells: Callable[[], pd.DataFrame] = field(repr=False)
    units: dict[str, str]
    notes: tuple[str, ...]
    unknown: dict[str, pd.Index] = field(default_factory=dict)

    @cached_property
    def text(self) -> pd.DataFrame:
        """The cells as the user wrote them, with "" for a blank."""
        return self.cells().map(as_text).astype(object)

    def place(self, row: int) -> str:
        return f"{self.name}, row {self.values.index[row]}"


def read_table(
    path: Path, sheet: str | None = None, decimal: DecimalMark | None = None, target: str | None = None
) -> Table:
    """Read delimited text, a workbook or Parquet, whatever the file's extension says.

    Of a workbook's sheets, those that have the column `target` are preferred.
    """
    try:
        check_bytes(path.stat().st_size, path.name)
        content = path.read_bytes()
    except OSError as error:
        raise PozzolanError(f"Cannot read {path}: {error.strerror}.") from error
    if content.startswith((ZIP, OLE)):
        return _from_grid(read_workbook(content, path.name, sheet, target), decimal)
    if content.startswith(b"PAR1"):
        return from_frame(_read_parquet(content, path.name), path.name, decimal)
    return _from_grid(read_delimited(content, path.name), decimal)


def from_frame(frame: pd.DataFrame, name: str = "the table", decimal: DecimalMark | None = None) -> Table:
    """Read a frame's cells as a file's are read. Every row is kept, and they are numbered from 1."""
    check_shape(len(frame), len(frame.columns), name)
    labels = (" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame)
    headers, notes = distinct_names(list(labels))
    rows = pd.RangeIndex(1, len(frame) + 1)
    if all(dtype.kind in "iuf" for dtype in frame.dtypes):
        numbers = frame.to_numpy(dtype=float, na_value=np.nan, copy=True)
        values = pd.DataFrame(numbers, rows, pd.Index(headers), copy=False)
        return Table(name, values, lambda: values, {}, tuple(notes))
    columns = (
        column.to_numpy(dtype=float, na_value=np.nan)
        if column.dtype.kind == "f"
        else np.array([as_cell(value) for value in column], dtype=object)
        for _, column in frame.items()
    )
    cells = pd.DataFrame(dict(zip(headers, columns, strict=True)), rows)
    values, units, number_notes, unknown = read_columns(cells, name, decimal)
    return Table(name, values, lambda: cells, units, (*notes, *number_notes), unknown)


def _from_grid(grid: Grid, decimal: DecimalMark | None) -> Table:
    cells, units, layout_notes = find_table(grid)
    values, cell_units, number_notes, unknown = read_columns(cells, grid.name, decimal, grid.separator)
    notes = (*grid.notes, *layout_notes, *number_notes)
    return Table(grid.name, values, lambda: cells, units | cell_units, notes, unknown)


def _read_parquet(content: bytes, name: str) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        about = file.metadata
        check_shape(about.num_rows, about.num_columns, name)
        check_bytes(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), name)
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise PozzolanError(f"{name} is a damaged Parquet file ({error}).") from error
    return frame.reset_index(drop=not any(frame.index.names))
