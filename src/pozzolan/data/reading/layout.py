"""Finding the table among the cells: its header, its rows, and what only stands around it."""

import numpy as np
import pandas as pd

from pozzolan.data.reading.cells import Kind, as_text
from pozzolan.data.reading.delimited import unpack_single_column
from pozzolan.data.reading.grid import Grid, check_shape
from pozzolan.data.reading.names import distinct_names, name_columns
from pozzolan.data.reading.rows import Rows
from pozzolan.data.reading.words import UNCALCULATED
from pozzolan.errors import PozzolanError
from pozzolan.wording import listed


class OnlyHeadersError(PozzolanError):
    """A sheet that is yet to be filled in. Its `headers` are enough to plan a first round of mixes."""

    def __init__(self, name: str, headers: list[str]) -> None:
        super().__init__(name, headers)
        self.name, self.headers = name, headers

    def __str__(self) -> str:
        return f"{self.name} has a header but no rows under it."


def find_table(grid: Grid) -> tuple[pd.DataFrame, dict[str, str], list[str]]:
    """The data cells under their column names, the units stated apart from those, and notes."""
    grid = unpack_single_column(grid)
    if not grid.kinds.any():
        raise PozzolanError(f"{grid.name} is empty.")
    rows, notes = Rows(grid), []
    header = rows.header()
    if hidden := [line for line in rows.lines[header.stop :] if line in grid.hidden]:
        notes.append(f"Hidden rows were read like the rest: {listed(hidden)}. Delete any that should not be.")
    if rows.run_sideways(header):
        cells = rows.cells[header.start :].T
        rows = Rows(grid := Grid(grid.name, cells, np.arange(1, len(cells) + 1)))
        header = rows.header()
        notes.append("Each mix is a column, so the table was turned: row numbers here count its columns.")
    if header.stop == len(rows.lines):
        raise OnlyHeadersError(
            grid.name, distinct_names([*filter(None, name_columns(rows.cells[header])[0])])[0]
        )
    if header.stop > 1:
        plural = "s" * (header.stop - header.start > 1)
        skipped = ", and what stands above it was skipped" * (header.start > 0)
        notes.append(f"The header is in row{plural} {listed(rows.lines[header])}{skipped}.")

    body, row_notes = rows.body(header)
    notes += row_notes + rows.check_lengths(header, body) + _unmerge(grid, rows, body)
    names, units = name_columns(rows.cells[header])
    kept, column_notes = _data_columns(names, rows.cells[body], rows.kinds[body])
    headers, name_notes = distinct_names([names[column] for column in kept])
    check_shape(len(body), len(kept), grid.name)
    cells = pd.DataFrame(rows.cells[body][:, kept], rows.lines[body], headers, dtype=object)
    notes += _fill_down(cells, rows.kinds[body][:, kept])
    _require_calculated(cells, grid.name)
    stated = {name: units[column] for name, column in zip(headers, kept, strict=True) if units[column]}
    return cells, stated, notes + column_notes + name_notes


def _unmerge(grid: Grid, rows: Rows, body: np.ndarray) -> list[str]:
    """Empties the copies of data cells that are merged across columns. Only a header covers several."""
    if grid.copied_sideways is None:
        return []
    row, column = np.nonzero(grid.copied_sideways[rows.lines[body] - 1])
    rows.cells[body[row], column], rows.kinds[body[row], column] = "", Kind.BLANK
    if lines := list(rows.lines[np.unique(body[row])]):
        return [f"Cells merged across columns were read in the first of them only, in rows {listed(lines)}."]
    return []


def _require_calculated(cells: pd.DataFrame, name: str) -> None:
    for row, column in np.argwhere(cells.to_numpy() == UNCALCULATED)[:1]:
        raise PozzolanError(
            f"{name}, row {cells.index[row]}, column {cells.columns[column]!r}: the formula was never "
            "calculated, so it has no value. Recalculate the workbook in Excel or LibreOffice, and save it."
        )


def _fill_down(cells: pd.DataFrame, kinds: np.ndarray) -> list[str]:
    """A mix is often written once, with only the age and the result in the rows under it."""
    indents = (kinds != Kind.BLANK).argmax(axis=1)
    continued = indents > 0
    if continued[0] or 4 * continued.sum() < len(cells) or continued.sum() < 2:
        return []
    width = indents[continued].min()
    amounts = (kinds[~continued, :width] == Kind.NUMBER).all(axis=0)
    if width < max(3, cells.shape[1] / 2) or amounts.sum() < 2:
        return []
    origins = np.maximum.accumulate(np.where(continued, 0, np.arange(len(cells))))
    cells.iloc[:, :width] = cells.to_numpy()[origins, :width]
    return [
        f"Rows that are blank from '{cells.columns[0]}' to '{cells.columns[width - 1]}' were read as "
        f"the same as the row above there: {listed(cells.index[continued])}."
    ]


def _data_columns(names: list[str], cells: np.ndarray, kinds: np.ndarray) -> tuple[list[int], list[str]]:
    """A column with no header is left out when it is empty, numbers the rows, or holds a few remarks."""
    kept, notes = [], []
    for column, name in enumerate(names):
        filled = kinds[:, column] != Kind.BLANK
        if name:
            kept.append(column)
        elif (
            not kept
            and all(as_text(cell).isdigit() for cell in cells[:, column])
            and (len(set(cells[:, column])) == len(cells))
        ):
            notes.append("The first column has no header and only numbers the rows, so it was left out.")
        elif 2 * filled.sum() >= len(cells) or (filled.any() and not kept):
            kept.append(column)
        elif filled.any():
            example = as_text(cells[filled, column][0])
            notes.append(
                f"Column {column + 1} has no header and few cells ('{example}'), so it was left out."
            )
    return kept, notes
