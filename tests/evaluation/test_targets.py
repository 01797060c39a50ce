from dataclasses import replace

import pytest

from pozzolan.data.columns.meaning import read_header
from pozzolan.data.schema import Target
from pozzolan.evaluation.targets import describe_target, same_target
from tests.evaluation.test_pairing import in_us_units
from tests.simulated import concretes, graded


def table(header, seed):
    data, meaning = concretes(20, seed=seed), read_header(header)
    target = Target(name=header, unit=meaning.unit, age=meaning.age, specimen=meaning.shape)
    return replace(data, schema=data.schema.replace(target=target))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Compressive strength (MPa)", "fc (psi)", True),
        ("Strength", "Druckfestigkeit [N/mm2]", True),
        ("28-day strength (MPa)", "Compressive strength (MPa)", True),
        ("Slump (mm)", "slump_in", True),
        ("Split tensile strength (MPa)", "Splitting tensile strength (psi)", True),
        ("Compressive strength (MPa)", "Slump (mm)", False),
        ("Strength (MPa)", "Flexural strength (MPa)", False),
        ("Tensile strength (MPa)", "Flexural strength (MPa)", False),
        ("Strength (MPa)", "Elastic modulus (GPa)", False),
        ("7-day strength (MPa)", "28-day strength (MPa)", False),
        ("Cube strength (MPa)", "Cylinder strength (MPa)", False),
        ("Slump (mm)", "Flow (mm)", False),
        ("Initial setting time (min)", "Final setting time (min)", False),
    ],
)
def test_headers_decide_between_tables_of_other_mixes(first, second, expected):
    ours, theirs = table(first, 0), table(second, 1)
    assert same_target(ours, theirs) == same_target(theirs, ours) == expected


def test_the_same_results_are_the_same_target_under_any_header():
    data = concretes(20)
    renamed = in_us_units(data)
    assert same_target(data, renamed)
    assert not same_target(data, replace(renamed, y=renamed.y / 10))


def test_classes_are_not_the_number_that_they_come_from():
    assert not same_target(concretes(20), graded(20))


def test_a_description_gives_the_unit_once():
    assert describe_target(Target(name="fc (MPa)", unit="MPa")) == "fc (MPa)"
    assert describe_target(Target(name="fc", unit="psi")) == "fc (psi)"
