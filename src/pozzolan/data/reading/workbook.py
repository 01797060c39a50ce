"""The cells of the data sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np

from pozzolan.data.columns.headers import closest
from pozzolan.data.columns.meaning import read_header
from pozzolan.data.reading.cells import Kind, as_cell, as_word
from pozzolan.data.reading.formatting import Formatting, read_formatting
from pozzolan.data.reading.grid import HEAD_ROWS, Grid, check_shape
from pozzolan.data.reading.words import DATA_SHEETS, UNCALCULATED
from pozzolan.data.schema import Role
from pozzolan.errors import PozzolanError
from pozzolan.wording import either, listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_EVIDENTLY_LARGER = 3


def read_workbook(content: bytes, name: str, sheet: str | None, target: str | None) -> Grid:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    try:
        formatting = read_formatting(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            titles = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        else:
            titles = [_named(sheet, [about.name for about in sheets], name)]
        grids = {title: _grid(book, title, name, formatting.get(title, Formatting())) for title in titles}
    except PasswordError as error:
        raise PozzolanError(f"{name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError) as error:
        raise PozzolanError(
            f"{name} is damaged or is not a workbook ({error}). Save the table as CSV or .xlsx."
        ) from error
    with_target = {title: grid for title, grid in grids.items() if target and closest(target, _labels(grid))}
    title = _data_sheet(with_target or grids, name)
    grid = grids[title]
    others = [other for other in grids if other != title and grids[other].cells.size]
    choice = f" Choose another with --sheet: it also has {quoted(others, 5)}." if others else ""
    return replace(grid, notes=(f"Read the sheet '{title}'.{choice}", *grid.notes))


def sheet_titles(path: Path) -> list[str]:
    """The worksheets of a file, hidden ones too. There are none if it is no workbook, or a damaged one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        sheets = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())).sheets_metadata
    except CalamineError:
        return []
    return [about.name for about in sheets if about.typ == SheetTypeEnum.WorkSheet]


def _named(sheet: str, titles: list[str], name: str) -> str:
    matches = [sheet] if sheet in titles else [title for title in titles if as_word(title) == as_word(sheet)]
    if not matches:
        raise PozzolanError(f"{name} has no sheet '{sheet}'. Give --sheet {either(titles)}.")
    return matches[0]


def _data_sheet(grids: dict[str, Grid], name: str) -> str:
    """The sheet that is called Data, or else the one that holds by far the most numbers.

    Of several alike in size, it is the only one with compressive strengths, as among a sheet's results.
    """
    if not grids:
        raise PozzolanError(f"{name} has no visible sheet. Name one with --sheet.")
    numbers = {title: int((grid.kinds == Kind.NUMBER).sum()) for title, grid in grids.items()}
    named = [title for title in grids if as_word(title) in DATA_SHEETS and numbers[title]]
    best, *others = sorted(named or grids, key=lambda title: (-numbers[title], -grids[title].cells.size))
    if rivals := [title for title in others if _EVIDENTLY_LARGER * numbers[title] > numbers[best]]:
        for word in ("compressive", "strength"):
            if len(strong := [title for title in (best, *rivals) if _has_strengths(grids[title], word)]) == 1:
                return strong[0]
        sizes = (f"'{title}' ({len(grids[title].cells):,} rows)" for title in (best, *rivals))
        raise PozzolanError(
            f"{name} has several sheets of data: {listed(sizes, 30)}. Choose one with --sheet."
        )
    return best


def _labels(grid: Grid) -> set[str]:
    """The text in the top rows, where the headers are."""
    return set(grid.cells[:HEAD_ROWS][grid.kinds[:HEAD_ROWS] > Kind.NUMBER])


def _has_strengths(grid: Grid, word: str) -> bool:
    results = (meaning for meaning in map(read_header, _labels(grid)) if meaning.role == Role.RESULT)
    return any(meaning.has(word) and not meaning.has("other_strength") for meaning in results)


def _grid(book: "CalamineWorkbook", title: str, name: str, formatting: Formatting) -> Grid:
    sheet = book.get_sheet_by_name(title, load_merged_cells=formatting.merges is None)
    check_shape(sheet.height - HEAD_ROWS, sheet.width, f"{name}, sheet '{title}',")
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.end else []
    cells = np.frompyfunc(as_cell, 1, 1)(np.array(rows, dtype=object, ndmin=2))
    height, width = cells.shape
    for row, column in formatting.percentages:
        if row < height and column < width and isinstance(share := cells[row, column], float):
            cells[row, column] = _as_percentage(share)
    for row, column in formatting.uncalculated:
        if row < height and column < width:
            cells[row, column] = UNCALCULATED
    merges = sheet.merged_cell_ranges if formatting.merges is None else formatting.merges
    copied_sideways = np.zeros(cells.shape, dtype=bool)
    for (top, left), (bottom, right) in sorted(merges):
        if (area := cells[top : bottom + 1, left : right + 1]).size:
            area[:] = area[0, 0]
            copied_sideways[top : bottom + 1, left + 1 : right + 1] = area[0, 0] != ""
    repeated_down = any(bottom > top for (top, _), (bottom, _) in merges)
    notes = ("Merged cells were read as the same value in each of their rows.",) if repeated_down else ()
    hidden = frozenset(row + 1 for row in formatting.hidden_rows)
    return Grid(name, cells, np.arange(1, height + 1), notes, hidden=hidden, copied_sideways=copied_sideways)


def _as_percentage(share: float) -> str:
    """The cell as it is shown, and as a CSV would have it. A fourth decimal tells 1.1250 from 1,125."""
    return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{100 * share:.12g}") + "%"
