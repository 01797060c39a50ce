import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.reading import read_table
from pozzolan.formats.document import Document, Item, as_printed, fit_to_page
from pozzolan.formats.excel import document_workbook, table_workbook
from pozzolan.formats.latex import document_latex, escape, standalone
from pozzolan.formats.word import document_word
from tests.formats.programs import compiled, text_of, through_libreoffice

TEXTS = ["=1+1", r"\input{x}", "50% & $3_a^2$ #1", "[2cm]", "*star", "<w:b/>", "{=A1}", "http://a.b", "--a"]
TABLE = pd.DataFrame({"Mix": TEXTS, "=CO₂e (kg/m³)": np.linspace(-1.23456, 1234.56, len(TEXTS))})
DOCUMENT = Document(
    "=Title\x07", {"Methods": ["100% of 水泥"]}, {"Data": [Item("mixes", "Mixes", "=2+2", table=TABLE)]}
)


@pytest.mark.parametrize(
    ("value", "shown"),
    [(5.10499, "5.10"), (0.91234, "0.912"), (99.96, "100"), (4801.8, "4802"), (28.0, "28"), (-0.0, "0")],
)
def test_numbers_have_three_significant_figures(value, shown):
    assert as_printed(pd.DataFrame({"x": [value, np.nan]})).rows == [[shown], [""]]


@given(st.lists(st.integers(1, 300), min_size=1, max_size=30), st.integers(0, 40))
def test_every_part_of_a_wide_table_fits_and_no_column_is_lost(lengths, numbers):
    cells = {f"text {i}": ["x" * length] for i, length in enumerate(lengths)}
    table = pd.DataFrame(cells | {f"number {i}": [1.5] for i in range(numbers)})
    parts = list(fit_to_page(as_printed(table)))
    assert all(widths.sum() < 1.001 and part.headers[0] == "text 0" for part, widths in parts)
    assert {header for part, _ in parts for header in part.headers} == set(table)


def test_a_later_part_has_only_the_rows_that_it_adds_to():
    table = pd.DataFrame({"Name": ["a", "b"]} | {f"n{i}": 1.5 for i in range(13)} | {"Note": ["", "x" * 40]})
    assert [[row[0] for row in part.rows] for part, _ in fit_to_page(as_printed(table))] == [
        ["a", "b"],
        ["b"],
    ]


def test_a_table_comes_back_from_its_workbook(tmp_path):
    table = TABLE.assign(Code="007", Cement="350.5", Gap=None)
    (path := tmp_path / "out.xlsx").write_bytes(table_workbook(table))
    assert [cell.data_type for cell in openpyxl.load_workbook(path).active[2]] == list("snsnn")
    back = read_table(through_libreoffice(path, "xlsx"))
    assert back.text["Mix"].tolist() == TEXTS and set(back.text["Code"]) == {"007"}
    assert back.values.iloc[:, 1].tolist() == pytest.approx(TABLE.iloc[:, 1].tolist())


def test_a_documents_workbook_has_no_formula_and_keeps_every_digit():
    book = openpyxl.load_workbook(io.BytesIO(document_workbook(DOCUMENT)))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    cell = book["1 mixes"]["B5"]
    assert (cell.value, cell.number_format) == (-1.23456, "0.00")


def test_word_shows_text_as_it_was_written(tmp_path):
    (path := tmp_path / "report.docx").write_bytes(document_word(DOCUMENT))
    shown = text_of(through_libreoffice(path, "pdf"))
    assert all(text in shown for text in (*" ".join(TEXTS).split(), "Table 1. Mixes. =2+2", "-1.23", "1235"))


def test_latex_shows_text_as_it_was_written(tmp_path):
    (path := tmp_path / "report.tex").write_text(document_latex(DOCUMENT, tmp_path), encoding="utf-8")
    shown = text_of(compiled(path))
    assert all(text in shown for text in (*TEXTS[:2], *TEXTS[3:], "50% & $3_a", "100% of [U+6C34]", "1235"))


def test_latex_compiles_with_any_letter(tmp_path):
    letters = [chr(code) for code in (*range(0x2400), 0x6C34, 0x1F600, sys.maxunicode)]
    (path := tmp_path / "all.tex").write_text(standalone("\n\n".join(map(escape, letters))), encoding="utf-8")
    assert "é" in text_of(compiled(path))
