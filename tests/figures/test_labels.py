import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.schema import Column, Schema, Target
from pozzolan.figures.labels import amount, axis_label, family_name, names_of, shorten
from pozzolan.wording import number


@pytest.mark.parametrize(
    ("name", "unit", "label"),
    [
        ("Cement (kg/m3)", "kg/m3", "Cement (kg/m³)"),
        ("Cement", "kg/m3", "Cement (kg/m³)"),
        ("temp_C", "C", "temp (°C)"),
        ("w/c", None, "w/c"),
    ],
)
def test_an_axis_has_its_unit_once(name, unit, label):
    assert axis_label(Column(name=name, unit=unit)) == label


def test_a_long_name_keeps_its_end_and_its_unit():
    assert axis_label(Column(name="very " * 40 + "fine", unit="mm")).split()[-2:] == ["fine", "(mm)"]


def test_inputs_that_differ_only_in_unit_stay_apart():
    units = {"SP (%)": "%", "SP (kg/m3)": "kg/m3", "Water (kg/m3)": "kg/m3"}
    schema = Schema(inputs=[Column(name=n, unit=u) for n, u in units.items()], target=Target(name="y"))
    assert names_of(schema) == ["SP (%)", "SP (kg/m3)", "Water"]


@given(st.text(), st.integers(8, 60))
def test_shortened_text_fits(text, width):
    assert len(shorten(text, width)) <= width


def test_words_and_numbers():
    assert [number(x) for x in (0.012345, 34.56, 4321.6, -0.0)] == ["0.0123", "34.6", "4322", "0"]
    assert amount(1.0, Column(name="Quarry", categories=("north", "south"))) == "south"
    assert amount(float("nan"), Column(name="Sand", unit="kg/m3")) == "blank"
    assert family_name("xgboost_pareto") == "XGBoost (Pareto)"
