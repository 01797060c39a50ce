"""The cells of the data sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np

from pozzolan.data.reading.cells import Kind, as_cell, as_word
from pozzolan.data.reading.grid import HEAD_ROWS, MAX_CELLS, Grid, check_bytes, check_shape
from pozzolan.data.reading.words import DATA_SHEETS
from pozzolan.errors import PozzolanError
from pozzolan.wording import either, listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*\s)?r=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*(?<!/)><(?!/)""")
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_EVIDENTLY_LARGER = 3


def read_workbook(content: bytes, name: str, sheet: str | None) -> Grid:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    try:
        odf_merges = _survey(content, name) if content.startswith(ZIP) else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            titles = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        else:
            titles = [_named(sheet, [about.name for about in sheets], name)]
        grids = {title: _grid(book, title, name, odf_merges) for title in titles}
    except PasswordError as error:
        raise PozzolanError(f"{name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError) as error:
        raise PozzolanError(
            f"{name} is damaged or is not a workbook ({error}). Save the table as CSV or .xlsx."
        ) from error
    title = _data_sheet(grids, name)
    grid = grids[title]
    others = [other for other in grids if other != title and grids[other].cells.size]
    choice = f" Choose another with --sheet: it also has {quoted(others, 5)}." if others else ""
    return replace(grid, notes=(f"Read the sheet '{title}'.{choice}", *grid.notes))


def _named(sheet: str, titles: list[str], name: str) -> str:
    matches = [sheet] if sheet in titles else [title for title in titles if as_word(title) == as_word(sheet)]
    if not matches:
        raise PozzolanError(f"{name} has no sheet '{sheet}'. Give --sheet {either(titles)}.")
    return matches[0]


def _data_sheet(grids: dict[str, Grid], name: str) -> str:
    """The sheet that is called Data, or else the one that holds by far the most numbers."""
    if not grids:
        raise PozzolanError(f"{name} has no visible sheet. Name one with --sheet.")
    numbers = {title: int((grid.kinds == Kind.NUMBER).sum()) for title, grid in grids.items()}
    named = [title for title in grids if as_word(title) in DATA_SHEETS and numbers[title]]
    best, *others = sorted(named or grids, key=lambda title: (-numbers[title], -grids[title].cells.size))
    if rivals := [title for title in others if _EVIDENTLY_LARGER * numbers[title] > numbers[best]]:
        sizes = (f"'{title}' ({len(grids[title].cells):,} rows)" for title in (best, *rivals))
        raise PozzolanError(
            f"{name} has several sheets of data: {listed(sizes, 30)}. Choose one with --sheet."
        )
    return best


def _grid(book: "CalamineWorkbook", title: str, name: str, odf_merges: dict[str, list[Merge]] | None) -> Grid:
    sheet = book.get_sheet_by_name(title, load_merged_cells=odf_merges is None)
    check_shape(sheet.height - HEAD_ROWS, sheet.width, f"{name}, sheet '{title}',")
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.end else []
    cells = np.frompyfunc(as_cell, 1, 1)(np.array(rows, dtype=object, ndmin=2))
    merges = sheet.merged_cell_ranges if odf_merges is None else odf_merges[title]
    for (top, left), (bottom, right) in sorted(merges):
        if (area := cells[top : bottom + 1, left : right + 1]).size:
            area[:] = area[0, 0]
    repeated_down = any(bottom > top for (top, _), (bottom, _) in merges)
    notes = ("Merged cells were read as the same value in each of their rows.",) if repeated_down else ()
    return Grid(name, cells, np.arange(1, len(cells) + 1), notes)


def _survey(content: bytes, name: str) -> dict[str, list[Merge]] | None:
    """Refuse what is too large to open, since calamine holds every cell up to the furthest one filled.

    For an OpenDocument file, return the merged cells of each sheet, which calamine does not give.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [
            part for part in archive.infolist() if not re.search(r"\.(png|jpe?g|emf|tiff?)$", part.filename)
        ]
        check_bytes(sum(part.file_size for part in parts), name)
        if "content.xml" in archive.namelist():
            return _survey_odf(archive, name)
        spanned = 0
        for part in parts:
            if found := _FILLED_CELL.findall(archive.read(part)):
                letters = max({letters for letters, _ in found}, key=lambda text: (len(text), text))
                columns = sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))
                rows = max(int(row) for _, row in found)
                spanned += rows * columns
                _check_span(spanned, rows, columns, name)
    return None


def _survey_odf(archive: zipfile.ZipFile, name: str) -> dict[str, list[Merge]]:
    merges, found = defaultdict(list), list[Merge]()
    row = column = rows = columns = spanned = 0

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODF}number-{what}", 1))

    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_ODF}table-row":
            column, next_row = 0, row + count(element, "rows-repeated")
            for cell in element:
                last = (row + count(cell, "rows-spanned") - 1, column + count(cell, "columns-spanned") - 1)
                if last != (row, column):
                    found.append(((row, column), last))
                column += count(cell, "columns-repeated")
                if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                    rows, columns = next_row, max(columns, column)
            _check_span(spanned + rows * columns, rows, columns, name)
            row = next_row
            element.clear()
        elif element.tag == f"{_ODF}table":
            merges[element.get(f"{_ODF}name", "")], found = found, []
            spanned += rows * columns
            row = rows = columns = 0
    return merges


def _check_span(spanned: int, rows: int, columns: int, name: str) -> None:
    if spanned > MAX_CELLS:
        raise PozzolanError(
            f"{name} is over the limit of {MAX_CELLS:,} cells: one sheet reaches row {rows:,} and column "
            f"{columns:,}. Delete any stray cell far from the table, or save the table alone."
        )
