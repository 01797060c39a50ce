import datetime
import zipfile

import openpyxl
import pandas as pd
import pytest

from pozzolan.data.reading import read_table
from pozzolan.errors import PozzolanError

MIXES = [["Cement", "fc"], *([300 + n, 30.5 + n] for n in range(10))]


def save(folder, suffix=".xlsx", **sheets):
    path = folder / f"book{suffix}"
    with pd.ExcelWriter(str(path)) as writer:  # given a Path, pandas writes xlsx
        for title, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=title, header=False, index=False)
    return path


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in parts.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new, 1))
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".xlsm", ".ods"])
def test_the_evident_sheet_is_taken_and_named(tmp_path, suffix):
    path = save(tmp_path, suffix, Notes=[["Read me"]], Mixes=MIXES, Summary=MIXES[:2])
    before = path.read_bytes()
    table = read_table(path)
    assert table.values.loc[11].tolist() == [309, 39.5]
    assert table.notes[0].startswith("Read the sheet 'Mixes'.")
    assert path.read_bytes() == before


def test_rival_sheets_need_the_option(tmp_path):
    path = save(tmp_path, May=MIXES, June=MIXES[:8])
    with pytest.raises(PozzolanError, match=r"'May'.*'June'.*--sheet"):
        read_table(path)
    with pytest.raises(PozzolanError, match=r"no sheet 'July'.*'May' or 'June'"):
        read_table(path, sheet="July")
    assert len(read_table(path, sheet="june").values) == 7
    assert len(read_table(save(tmp_path, May=MIXES, Daten=MIXES[:8])).values) == 7


def test_kinds_of_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([None, "Mix", "Cast", "Cured", "Gravel", "fc"])
    book.active.append([None, "007", datetime.date(2024, 1, 15), True, 840, 1.125])
    book.active.append([None, 12, datetime.datetime(2024, 1, 16, 8), False, "1,108", "#DIV/0!"])
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert table.text.loc[3].tolist() == ["007", "2024-01-15", "True", "840", "1.125"]
    assert table.text.loc[4].tolist() == ["12", "2024-01-16 08:00:00", "False", "1,108", "#DIV/0!"]
    assert table.values["Gravel"].tolist() == [840, 1108]
    assert table.values["fc"].dropna().tolist() == [1.125]


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        (".xlsx", b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>'),
        (".ods", b'office:value="350"', b'office:value="350" table:number-rows-spanned="2"'),
    ],
)
def test_merged_cells_fill_their_rows(tmp_path, suffix, old, new):
    path = save(tmp_path, suffix, Mixes=[["Cement", "fc"], [350, 25], [None, 35], [None, 30]])
    assert read_table(rewrite(path, old, new)).text["Cement"].tolist() == ["350", "350", ""]


def test_merged_title_and_headers(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Trial mixes (2024)"],
        ["Mix", "Masses (lb/yd3)", None, "Strength (psi)"],
        [None, "Cement", "Water", 7, 28],
        ["A", 600, 300, 3500, 5000],
        ["B", 650, 290, 4100, 5900],
    ):
        book.active.append(row)
    for area in ("A1:E1", "A2:A3", "B2:C2", "D2:E2"):
        book.active.merge_cells(area)
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert list(table.values) == ["Mix", "Cement", "Water", "Strength (psi) 7", "Strength (psi) 28"]
    assert (table.units["Water"], table.values.index.tolist()) == ("lb/yd3", [4, 5])


def test_a_range_that_is_only_declared_costs_nothing(tmp_path):
    path = rewrite(save(tmp_path, Mixes=MIXES), b'ref="A1:B11"', b'ref="A1:XFD1048576"')
    assert read_table(path).values.shape == (10, 2)


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        (".xlsx", b'r="B11"', b'r="XFD1048576"', "row 1,048,576 and column 16,384"),
        (".ods", b"<table:table-row", b'<table:table-row table:number-rows-repeated="99999999"', "cells"),
    ],
)
def test_refusals(tmp_path, suffix, old, new, message):
    with pytest.raises(PozzolanError, match=message):
        read_table(rewrite(save(tmp_path, suffix, Mixes=MIXES), old, new))


def test_a_small_file_that_unpacks_past_the_limit(tmp_path):
    path = rewrite(save(tmp_path, Mixes=MIXES), b"<sheetData>", b"<sheetData>" + b" " * 101_000_000)
    with pytest.raises(PozzolanError, match="101 MB once unpacked"):
        read_table(path)


def test_a_file_cut_short(tmp_path):
    path = save(tmp_path, Mixes=MIXES)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(PozzolanError, match="damaged"):
        read_table(path)
