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


def edited(folder, edit):
    book = openpyxl.Workbook()
    for row in [["Cement", "Fly ash", "Sand", "fc"], *([300 + n, n / 10, 800, 30] for n in range(5))]:
        book.active.append(row)
    edit(book.active)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


@pytest.mark.parametrize(
    ("number_format", "expected"), [("0%", 20), ("0.0 %", 20), ('0.0"%"', 0.2), ("0.0\\%", 0.2), ("0_%", 0.2)]
)
def test_a_percentage_is_read_as_it_is_shown(tmp_path, number_format, expected):
    def edit(sheet):
        for cell in sheet["B"]:
            cell.number_format = number_format

    table = read_table(edited(tmp_path, edit))
    assert table.values.loc[4].tolist() == [302, expected, 800, 30]
    assert table.units == ({"Fly ash": "%"} if expected == 20 else {})


def test_percentages_and_hidden_rows_of_an_opendocument_file(tmp_path):
    path = save(tmp_path, ".ods", Mixes=[["Cement", "Slag", "fc"], [300, 0.12345, 30], [310, 0, 31]])
    rewrite(path, b'"float" office:value="0.12345"', b'"percentage" office:value="0.12345"')
    assert read_table(path, decimal=",").values["Slag"].tolist() == [12.345, 0]
    rewrite(
        path,
        b"</table:table-row><table:table-row",
        b'</table:table-row><table:table-row table:visibility="filter"',
    )
    assert "Hidden rows were read like the rest: 2." in " ".join(read_table(path).notes)


EMPTY_VALUE = b"<v></v>" if openpyxl.LXML else b"<v />"


@pytest.mark.parametrize("saved", [b"<v />", b"<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_named(tmp_path, saved):
    path = rewrite(edited(tmp_path, lambda sheet: sheet.cell(3, 2, "=A3/10")), EMPTY_VALUE, saved)
    with pytest.raises(PozzolanError, match="row 3, column 'Fly ash': the formula was never calculated"):
        read_table(path)
    assert read_table(rewrite(path, b"</f>" + saved, b"</f><v>30.1</v>")).values.loc[3, "Fly ash"] == 30.1


def test_a_formula_under_the_table_need_not_be_calculated(tmp_path):
    path = edited(tmp_path, lambda sheet: sheet.append(["Mean", None, None, "=AVERAGE(D2:D6)"]))
    assert len(read_table(path).values) == 5


def test_hidden_rows_are_read_with_a_note(tmp_path):
    table = read_table(edited(tmp_path, lambda sheet: sheet.row_dimensions.group(3, 4, hidden=True)))
    assert len(table.values) == 5 and "Hidden rows were read like the rest: 3" in " ".join(table.notes)


def test_a_number_merged_across_columns_is_not_copied(tmp_path):
    table = read_table(edited(tmp_path, lambda sheet: sheet.merge_cells("A3:B3")))
    assert table.text.loc[3].tolist() == ["301", "", "800", "30"]
    assert "merged across columns" in " ".join(table.notes)


def test_of_rival_sheets_the_one_with_compressive_strengths_is_read(tmp_path):
    rows = [[300, 180, 40], [320, 170, 45]]
    path = save(tmp_path, A=[["Cement", "Water", "Slump"], *rows], B=[["Cement", "Water", "fc"], *rows])
    assert read_table(path).notes[0].startswith("Read the sheet 'B'. Choose another")


def test_a_named_target_picks_its_sheet(tmp_path):
    path = save(tmp_path, Data=MIXES, Fresh=[["Cement", "Slump (mm)"], *MIXES[1:4]])
    assert len(read_table(path, target="slump").values) == 3
    assert len(read_table(path, target="absent").values) == 10
