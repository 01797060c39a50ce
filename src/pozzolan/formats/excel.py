"""Tables as Excel workbooks."""

import io
import math
import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Real

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from pozzolan.formats.document import WIDEST_TEXT, Document, decimals

HEADER = {"bold": True, "top": 1, "bottom": 1, "text_wrap": True, "valign": "bottom"}
LINE_POINTS, COLUMN_LETTERS = 15, 11  # of a cell in Excel, which does not fit merged cells to their text
LONGEST_TITLE = 31  # Excel's limit for the name of a sheet

# Not 007, which is a label, nor more digits than Excel keeps.
_PLAIN_NUMBER = re.compile(r"(?=.{1,15}$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")


@contextmanager
def new_workbook(file: io.BytesIO) -> Iterator[Workbook]:
    """A workbook that makes no formula or link out of text."""
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        yield book


def table_workbook(table: pd.DataFrame) -> bytes:
    """One table with its headers in the first row, ready to be filled in and read again."""
    with new_workbook(file := io.BytesIO()) as book:
        _write_table(book, book.add_worksheet("Data"), table, top=0, rounded=False)
    return file.getvalue()


def document_workbook(document: Document) -> bytes:
    """A list of contents, then a sheet for each table. Numbers show rounded, but keep all their digits."""
    items = (item for section in document.sections.values() for item in section)
    tables = [(item, item.table) for item in items if item.table is not None]
    with new_workbook(file := io.BytesIO()) as book:
        title = book.add_format({"bold": True, "font_size": 13})
        contents = book.add_worksheet("Contents")
        contents.write_string(0, 0, document.title, title)
        contents.set_column(0, 0, 50)
        for number, (item, table) in enumerate(tables, 1):
            sheet = book.add_worksheet(f"{number} {item.name}"[:LONGEST_TITLE])
            contents.write_url(number + 1, 0, f"internal:'{sheet.name}'!A1", string=item.title)
            sheet.write_string(0, 0, item.title, title)
            _write_caption(book, sheet, item.caption, table.shape[1])
            _write_table(book, sheet, table, top=3, rounded=True)
    return file.getvalue()


def _write_caption(book: Workbook, sheet: Worksheet, caption: str, columns: int) -> None:
    """Wrapped above the table, since on one line it would shrink the printed page."""
    columns, wrapped = min(max(columns, 6), 10), book.add_format({"text_wrap": True, "valign": "top"})
    sheet.merge_range(1, 0, 1, columns - 1, "", wrapped)
    sheet.write_string(1, 0, caption, wrapped)
    sheet.set_row(1, LINE_POINTS * (1 + len(caption) // (COLUMN_LETTERS * columns)))


def _write_table(book: Workbook, sheet: Worksheet, table: pd.DataFrame, top: int, rounded: bool) -> None:
    showing = cache(lambda places: book.add_format({"num_format": f"{0:.{places}f}", "valign": "top"}))
    wrapped = (
        book.add_format({"text_wrap": True, "indent": 1, "valign": "top", "align": "left"})
        if rounded
        else None
    )
    lines: dict[int, int] = {}
    for column, (header, cells) in enumerate(table.items()):
        longest, has_numbers = 0, False
        for row, cell in enumerate(cells.tolist(), top + 1):
            if isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell):
                cell = float(cell)
            if isinstance(cell, Real) and not isinstance(cell, bool):
                if math.isfinite(cell):
                    has_numbers = True
                    sheet.write_number(row, column, cell, showing(decimals(float(cell))) if rounded else None)
            elif not pd.isna(cell) and (text := str(cell)):
                longest = max(longest, len(text))
                sheet.write_string(row, column, text, wrapped)
                if rounded and len(text) > WIDEST_TEXT:
                    lines[row] = max(lines.get(row, 0), len(textwrap.wrap(text, WIDEST_TEXT)))
        side = {"align": "right"} if has_numbers else {"align": "left", "indent": int(rounded)}
        look = book.add_format(HEADER | side)
        sheet.write_string(top, column, str(header), look)
        width = min(max(longest, 0.6 * len(str(header)), *map(len, str(header).split()), 10), WIDEST_TEXT)
        sheet.set_column(column, column, 3 + width)
        lines[top] = max(lines.get(top, 1), len(textwrap.wrap(str(header), int(width))))
    for row, count in lines.items():  # LibreOffice does not fit them
        sheet.set_row(row, LINE_POINTS * count)
    sheet.freeze_panes(top + 1, 0)
    sheet.fit_to_pages(1, 0)
