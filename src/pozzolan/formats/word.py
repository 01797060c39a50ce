"""A document as a Word file, whose tables can be edited and pasted into a manuscript."""

import io
import re
from collections import Counter

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table

from pozzolan.formats.document import Document, Printed, as_printed, fit_to_page

A4, MARGIN = (Mm(210), Mm(297)), Mm(20)
TEXT_WIDTH = A4[0] - 2 * MARGIN
CELL_MARGIN = Pt(2.5)  # under half of Word's own, which would break a bold header inside a word
UNBROKEN_ROWS = 20  # a table of no more stays on one page
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def document_word(document: Document) -> bytes:
    file, counts = _new_file(), Counter[str]()

    def add_caption(kind: str, text: str) -> None:
        counts[kind] += 1
        caption = file.add_paragraph(_storable(f"{kind} {counts[kind]}. {text}"), "Caption")
        caption.paragraph_format.keep_with_next = kind == "Table"

    file.add_heading(_storable(document.title), 0)
    for heading, paragraphs in document.paragraphs.items():
        file.add_heading(heading)
        for paragraph in paragraphs:
            file.add_paragraph(_storable(paragraph))
    for heading, items in document.sections.items():
        file.add_heading(heading)
        for item in items:
            if item.figure:
                _add_picture(file, f"{item.figure}.png")
                add_caption("Figure", item.full_caption)
            elif item.table is not None:
                printed = as_printed(item.table)
                add_caption("Table", item.full_caption + printed.footnote)
                for part, widths in fit_to_page(printed):
                    _add_table(file, part, [int(width * TEXT_WIDTH) for width in widths])
    file.save(content := io.BytesIO())
    return content.getvalue()


def _new_file() -> WordFile:
    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    page = file.sections[0]
    page.page_width, page.page_height = A4
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
    file.styles["Normal"].font.name = "Times New Roman"
    caption = file.styles["Caption"].font
    caption.bold, caption.color.rgb = False, RGBColor(0, 0, 0)
    return file


def _add_picture(file: WordFile, path: str) -> None:
    picture = file.add_picture(path)
    shrink = min(1, TEXT_WIDTH / picture.width)
    picture.width, picture.height = int(shrink * picture.width), int(shrink * picture.height)
    layout = file.paragraphs[-1].paragraph_format
    layout.alignment, layout.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True


def _add_table(file: WordFile, printed: Printed, widths: list[int]) -> None:
    table = file.add_table(0, len(widths), "Light Shading")
    table.autofit = False
    _plain_rows(table)
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for texts in (printed.headers, *printed.rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))  # keeps it on one page
        for cell, text, numeric in zip(row.cells, texts, printed.numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(_storable(text)).font.size = Pt(8)
            paragraph.paragraph_format.keep_with_next = len(printed.rows) <= UNBROKEN_ROWS
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if numeric else WD_ALIGN_PARAGRAPH.LEFT
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeats it on each page
    file.add_paragraph()


def _plain_rows(table: Table) -> None:
    """Journals want rules above and below, with no bands or bold column. python-docx has no call for that."""
    look = table._tbl.tblPr.find(qn("w:tblLook"))
    for name, value in {"val": "0620", "firstColumn": "0", "noHBand": "1"}.items():
        look.set(qn(f"w:{name}"), value)
    look.addprevious(margins := OxmlElement("w:tblCellMar"))
    for side in ("left", "right"):
        margins.append(OxmlElement(f"w:{side}", {qn("w:w"): str(CELL_MARGIN.twips), qn("w:type"): "dxa"}))


def _storable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
