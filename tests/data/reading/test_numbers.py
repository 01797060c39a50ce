from math import nan

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.reading import from_frame
from pozzolan.errors import PozzolanError


def column(*cells):
    return from_frame(pd.DataFrame({"x": cells}))


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, 1108) for cell in ("1,108", "1.108", "1 108", "1\xa0108", "1\u2009108", "1'108", "1.108e3")],
        *[(cell, 1108.5) for cell in ("1,108.5", "1.108,5", "1 108,5", "1’108.5")],
        *[
            (cell, 35.2)
            for cell in ("35.2 ± 1.1", "35,2+/-1", "35.2 (1.1)", "35.2*", "35.2ᵃ", "35.2b", "３５.２")
        ],
        *[(cell, 88) for cell in ("87~89", "87-89", "87 – 89", "<88", "≈ 88", "88²", "'88", "88%")],
        ("−5", -5),
        ("0,450", 0.45),
        (".5", 0.5),
        *[(cell, nan) for cell in ("", "-", "—", "N/A", "n.d.", "#DIV/0!", "#WERT!", "k.A.", "None", "未测")],
        *[(cell, cell) for cell in ("abc", "01.02.2024", "2024-01-15", "42.5R", "inf", "1e999", "9-3", "#4")],
    ],
)
def test_a_cell_among_numbers(cell, value):
    assert column("840", cell, "900").values["x"].tolist() == pytest.approx([840, value, 900], nan_ok=True)


def test_what_was_done_to_a_cell_is_noted():
    table = column("80", "87~89", "n/a", "")
    assert table.notes == (
        "Ranges were read as their midpoints in 'x' ('87~89' in row 2).",
        "Words and signs were read as missing in 'x' ('n/a' in row 3).",
    )
    assert table.text["x"].tolist() == ["80", "87~89", "n/a", ""]


@pytest.mark.parametrize(
    "labels", [("None", "Hooked"), ("None",), ("NA", "RA"), ("1-2", "1-3", "2-4"), ("1a", "1b", "2a")]
)
def test_labels_stay_text(labels):
    assert tuple(column(*labels).values["x"]) == labels


@pytest.mark.parametrize(
    ("cells", "values", "units"),
    [
        (("0", "20%", "50 %"), [0, 20, 50], {"x": "%"}),
        (("1 day", "28 days", "90d"), [1, 28, 90], {"x": "day"}),
        (("12 h", "7 d", "4 weeks"), [0.5, 7, 28], {"x": "days"}),
        (("35 MPa", "40MPa", "5000 psi"), [35, 40, "5000 psi"], {"x": "MPa"}),
        (("7", "28", "12 h"), [7, 28, "12 h"], {}),
    ],
)
def test_units_in_cells(cells, values, units):
    table = column(*cells)
    assert (table.values["x"].tolist(), table.units) == (values, units)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('x,y\n"1,108",28\n', 1108),
        ("x,y\n1.108,28\n", 1.108),
        ("x;y\n1.108;0,45\n", 1108),
        ("x;y\n1,108;0,45\n", 1.108),
        ("x;y\n1,108;0.45\n", 1108),
        ("x;y\n1,108;28\n2;28\n", 1.108),
    ],
)
def test_the_table_settles_a_mark_before_three_digits(read, text, value):
    assert read(text).values["x"].iloc[0] == value


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_a_number_that_nothing_settles_needs_the_option(read, mark, other):
    text = f"x;y\n1{mark}108;28\n"
    with pytest.raises(PozzolanError, match=rf"column 'x': '1\{mark}108' in row 2 .* --decimal"):
        read(text)
    assert read(text, decimal=mark).values["x"].item() == 1.108
    assert read(text, decimal=other).values["x"].item() == 1108


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_locale_reads_back(cents, marks):
    cells = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    assert column(*cells).values["x"].tolist() == [cent / 100 for cent in cents]


def test_errors_are_told_from_blanks(read):
    table = read("cement,slag\n300,90\n310,#DIV/0!\n320,\n330,-\n340,not reported\n350,n/a\n")
    assert table.values["slag"].count() == 1
    assert {name: rows.tolist() for name, rows in table.unknown.items()} == {"slag": [3, 6]}
