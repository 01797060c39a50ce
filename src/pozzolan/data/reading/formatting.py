"""What a workbook shows of its cells beyond their values, which is all that calamine reads.

Each format has a function here. Those for zipped formats also refuse a sheet that is too large to open,
since calamine holds every cell up to the furthest one that is filled.
"""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from itertools import product
from xml.etree import ElementTree

from pozzolan.data.reading.grid import MAX_CELLS, check_bytes
from pozzolan.errors import PozzolanError

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Position = tuple[int, int]  # a row and a column, from 0
Merge = tuple[Position, Position]  # the first cell and the last

_CELL = rb"""[<:]c\s(?=(?:[^<>]*\s)?r=["']([A-Z]{1,7})(\d{1,10})["'])"""
_FILLED_CELL = re.compile(_CELL + rb"[^<>]*(?<!/)><(?!/)")
# A formula whose result is text may rightly be empty.
_FORMULA = re.compile(
    _CELL + rb"""(?![^<>]*t=["']str)[^<>]*>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<>]*</[^<>]*>)"""
    rb"\s*(?:<(?:\w+:)?v>([^<>]*))?"
)
_HIDDEN_ROW = re.compile(rb"""[<:]row\s(?=[^<>]*hidden=["'][1t])[^<>]*\br=["'](\d{1,10})""")
_BUILT_IN_PERCENT = ("9", "10")  # ECMA-376, 18.8.30
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODF_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Formatting:
    """One sheet's. `uncalculated` formulas have no saved value. `merges` is None if calamine gives them."""

    percentages: list[Position] = field(default_factory=list)
    uncalculated: list[Position] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    merges: list[Merge] | None = None


def read_formatting(content: bytes, name: str) -> dict[str, Formatting]:
    """Each sheet's formatting, by its title."""
    if content.startswith(OLE):
        return _of_xls(content)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [p for p in archive.infolist() if not re.search(r"\.(png|jpe?g|emf|tiff?)$", p.filename)]
        check_bytes(sum(part.file_size for part in parts), name)
        if "content.xml" in archive.namelist():
            return _of_ods(archive, name)
        return _of_xlsx({part.filename.lower(): archive.read(part) for part in parts}, name)


def _of_xlsx(parts: dict[str, bytes], name: str) -> dict[str, Formatting]:
    spanned = 0
    for xml in parts.values():
        if found := _FILLED_CELL.findall(xml):
            furthest = max({letters for letters, _ in found}, key=lambda text: (len(text), text))
            rows, columns = max(int(row) for _, row in found), _position(furthest, b"1")[1] + 1
            spanned += rows * columns
            _check_span(spanned, rows, columns, name)

    def elements(part: str, path: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(parts.get(part, b"<none/>")).findall(path)

    formats = elements("xl/styles.xml", "{*}numFmts/*")
    is_percent = dict.fromkeys(_BUILT_IN_PERCENT, True)
    is_percent |= {each.get("numFmtId", ""): _shows_percent(each.get("formatCode", "")) for each in formats}
    styles = elements("xl/styles.xml", "{*}cellXfs/*")
    numbers = "|".join(str(i) for i, style in enumerate(styles) if is_percent.get(style.get("numFmtId", "")))
    percentage = re.compile(_CELL + rf"""[^<>]*\bs=["'](?:{numbers})["']""".encode())
    is_uncalculated = b"fullCalcOnLoad" in parts.get("xl/workbook.xml", b"")
    targets = {link.get("Id"): link.get("Target", "") for link in elements("xl/_rels/workbook.xml.rels", "*")}
    sheets = {}
    for sheet in elements("xl/workbook.xml", "{*}sheets/*"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        xml = parts.get(posixpath.join("/xl", targets.get(link, "")).lower()[1:], b"")
        formulas = _FORMULA.findall(xml) if re.search(rb"[<:]f[\s>]", xml) else []
        # Some programs save a 0 for every formula, and ask Excel to calculate them on opening.
        all_stand_in = is_uncalculated and all(value == b"0" for *_, value in formulas)
        sheets[sheet.get("name", "")] = Formatting(
            percentages=[_position(*cell) for cell in percentage.findall(xml)] if numbers else [],
            uncalculated=[_position(*cell) for *cell, value in formulas if all_stand_in or not value],
            hidden_rows=[int(row) - 1 for row in _HIDDEN_ROW.findall(xml)],
        )
    return sheets


def _of_xls(content: bytes) -> dict[str, Formatting]:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    except Exception:  # xlrd raises anything at a locked or damaged file, and calamine says which it is
        return {}
    percent = {key for key, each in book.format_map.items() if _shows_percent(each.format_str or "")}
    styles = {style.xf_index for style in book.xf_list if style.format_key in percent}
    return {
        sheet.name: Formatting(
            percentages=[
                cell
                for cell in product(range(sheet.nrows), range(sheet.ncols))
                if sheet.cell_xf_index(*cell) in styles
            ],
            hidden_rows=[row for row, about in sheet.rowinfo_map.items() if about.hidden],
        )
        for sheet in book.sheets()
    }


def _of_ods(archive: zipfile.ZipFile, name: str) -> dict[str, Formatting]:
    sheets, sheet, merges = {}, Formatting(), list[Merge]()
    row = rows = columns = spanned = 0

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODF}number-{what}", 1))

    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_ODF}table-row":
            column, next_row = 0, row + count(element, "rows-repeated")
            for cell in element:
                last = (row + count(cell, "rows-spanned") - 1, column + count(cell, "columns-spanned") - 1)
                if last != (row, column):
                    merges.append(((row, column), last))
                first, column = column, column + count(cell, "columns-repeated")
                if len(cell) or cell.get(_ODF_TYPE):
                    rows, columns = next_row, max(columns, column)
                    _check_span(spanned + rows * columns, rows, columns, name)
                elif cell.get(f"{_ODF}formula"):
                    sheet.uncalculated.append((row, first))
                if cell.get(_ODF_TYPE) == "percentage":
                    sheet.percentages += product(range(row, next_row), range(first, column))
            if element.get(f"{_ODF}visibility", "visible") != "visible":
                sheet.hidden_rows += range(row, rows)
            row = next_row
            element.clear()
        elif element.tag == f"{_ODF}table":
            sheet.merges, sheets[element.get(f"{_ODF}name", "")] = merges, sheet
            sheet, merges = Formatting(), []
            spanned += rows * columns
            row = rows = columns = 0
    return sheets


def _shows_percent(number_format: str) -> bool:
    """Whether the format multiplies by 100. A % that is quoted, escaped or only makes room does not."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format)


def _position(letters: bytes, row: bytes) -> Position:
    return int(row) - 1, sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters))) - 1


def _check_span(spanned: int, rows: int, columns: int, name: str) -> None:
    if spanned > MAX_CELLS:
        raise PozzolanError(
            f"{name} is over the limit of {MAX_CELLS:,} cells: one sheet reaches row {rows:,} and column "
            f"{columns:,}. Delete any stray cell far from the table, or save the table alone."
        )
