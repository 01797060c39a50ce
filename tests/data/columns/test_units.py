import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.columns.units import UNITS, convert, convertible, parse_unit, split_unit
from pozzolan.errors import PozzolanError


@pytest.mark.parametrize(
    ("value", "old", "new", "expected"),
    [
        (1000, "lb/yd3", "kg/m3", 593.276),
        (4000, "psi", "MPa", 27.579),
        (5, "ksi", "psi", 5000),
        (250, "kgf/cm2", "MPa", 24.5166),
        (36, "hours", "days", 1.5),
        (212, "F", "C", 100),
        (20, "C", "F", 68),
        (2, "in", "mm", 50.8),
    ],
)
def test_conversions_match_the_definitions(value, old, new, expected):
    assert convert(value, old, new) == pytest.approx(expected, rel=1e-5)


@given(st.floats(-1e4, 1e4), st.sampled_from([(a, b) for a in UNITS for b in UNITS if convertible(a, b)]))
def test_a_conversion_can_be_undone(value, units):
    assert convert(convert(value, *units), *units[::-1]) == pytest.approx(value, abs=1e-8)


def test_different_quantities_are_refused():
    with pytest.raises(PozzolanError, match="% cannot be converted to kg/m3"):
        convert(1.0, "%", "kg/m3")


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Cement (component 1)(kg in a m^3 mixture)", "kg/m3"),
        ("cement [kg·m⁻³]", "kg/m3"),
        ("fly_ash_kg_m3", "kg/m3"),
        ("WaterKgM3", "kg/m3"),
        ("Цемент, кг/м³", "kg/m3"),
        ("Sand (lbs/cu yd)", "lb/yd3"),
        ("fc 28 days (N/mm²)", "MPa"),
        ("csMPa", "MPa"),
        ("Curing_temp_C", "C"),
        ("T (℃)", "C"),
        ("龄期/d", "days"),
        ("GGBS_pct", "%"),
        ("SiO2 (mol-%)", "mol%"),
        ("Fly ash (F)", None),
        ("w_c", None),
        ("Strength at 28 days", None),
        ("20 mm aggregate", None),
        ("fines <75um", None),
        ("Gypsite", None),
    ],
)
def test_the_unit_in_a_header(header, unit):
    assert split_unit(header)[1] == unit


def test_a_unit_on_its_own():
    assert [parse_unit(text) for text in ("[kg/m³]", "d", "°C", "wt.%", "-")] == [
        "kg/m3",
        "days",
        "C",
        "%",
        None,
    ]
