import numpy as np
import pytest

from pozzolan.errors import PozzolanError
from tests.data.tables import AGE, CEMENT, STRENGTH, WATER, compiled, doubted, ignored, mixes, roles

TABLE = mixes(ages=(28,)).drop(columns=AGE)
THRICE = TABLE.loc[TABLE.index.repeat(3)].reset_index(drop=True)


@pytest.mark.parametrize("name", ["FTC (No.)", "CO2 (%)", "Chloride", "Load"])
def test_levels_that_each_mix_goes_through_are_a_condition(name):
    frame = THRICE.assign(**{name: [0, 50, 150] * 30, STRENGTH: THRICE[STRENGTH] * ([1, 0.9, 0.7] * 30)})
    result = compiled(frame)
    assert (roles(result)[name], result.inspection.mixes, doubted(result)) == ("condition", 30, [])


def test_what_moves_with_a_fibre_describes_it():
    fibres = {"FT": ["hemp", "flax", "jute"], "Strength (GPa)": [1.6, 3, 0.5], "Density": [1.3, 0.97, 0.91]}
    result = compiled(TABLE.assign(**{name: values * 10 for name, values in fibres.items()}))
    assert set(fibres) <= set(roles(result)) and result.inspection.target.name == STRENGTH


def test_an_absorption_that_mixes_share_is_the_aggregates_and_one_that_they_do_not_is_a_result():
    frame = TABLE.copy()
    frame.insert(5, "Absorption (%)", np.repeat([0.81, 5.4, 3.72, 6.1, 4.93], 6))
    assert doubted(compiled(frame)) == ["Absorption (%)"] and not ignored(compiled(frame))
    frame["Absorption (%)"] = (200 / frame[STRENGTH]).round(1)
    assert list(ignored(compiled(frame))) == ["Absorption (%)"]


def test_a_fibres_strength_is_not_the_target():
    frame = TABLE.drop(columns=STRENGTH).assign(
        **{"ff (MPa)": [0, 1100, 1450] * 10, "fst": TABLE[STRENGTH] / 10}
    )
    assert compiled(frame).inspection.target.name == "fst"


def test_a_strength_before_exposure_is_not_taken_for_the_one_after():
    frame = THRICE.assign(Cycles=[0, 50, 150] * 30, DCS=THRICE[STRENGTH] * ([1, 0.9, 0.7] * 30))
    with pytest.raises(PozzolanError, match="'DCS' with --target"):
        compiled(frame)


def test_the_only_measurement_after_a_recipe_is_the_target_unless_a_known_result_vies_with_it():
    frame = TABLE.rename(columns={STRENGTH: "Lujuus"})
    assert compiled(frame).inspection.target.name == "Lujuus"
    frame.insert(5, "Slump", range(60, 120, 2))
    with pytest.raises(PozzolanError, match="'Slump' or 'Lujuus'"):
        compiled(frame)


def test_an_amount_is_checked_against_its_range():
    result = compiled(TABLE.rename(columns={WATER: "w_b"}))
    assert (roles(result)["w_b"], doubted(result)) == ("water", ["w_b"])
    assert not doubted(compiled(TABLE.rename(columns={WATER: "w_b"}), roles={"w_b": "water"}))
    frame = TABLE.drop(columns=WATER).assign(Water=TABLE[WATER] / TABLE[CEMENT], CEM=[32.5, 42.5] * 15)
    assert [roles(compiled(frame))[name] for name in ("Water", "CEM")] == ["water_binder", None]


def test_strengths_in_the_hundreds_are_in_kgf():
    frame = TABLE.drop(columns=STRENGTH).assign(fc=TABLE[STRENGTH] * 10.2)
    assert (compiled(frame).inspection.target.unit, doubted(compiled(frame))) == ("kgf/cm2", ["fc"])
    assert not doubted(compiled(frame, units={"fc": "kgf/cm2"}))


def test_listed_amounts_are_added_and_listed_lengths_averaged():
    frame = TABLE.assign(**{"Fibre (%)": ["1.5,0.5", "1", "2"] * 10, "Lf (mm)": ["12+30", "12", "8"] * 10})
    assert list(compiled(frame).dataset.X[0, -2:]) == [2, 21]


def test_an_error_in_an_amount_is_missing_and_a_blank_is_none():
    frame = TABLE.assign(**{"Fly ash": ["#DIV/0!", "", "80"] * 10})
    assert np.array_equal(compiled(frame).dataset.X[:3, -1], [np.nan, 0, 80], equal_nan=True)


def test_the_usual_ages_are_the_age_under_any_header():
    assert roles(compiled(mixes().rename(columns={AGE: "CD"})))["CD"] == "age"


def test_of_two_times_the_one_with_28_days_is_the_age():
    frame = mixes().rename(columns={AGE: "Test day"})
    frame.insert(0, "Curing time", np.repeat([24, 48], 45))
    assert [roles(compiled(frame))[name] for name in ("Curing time", "Test day")] == ["condition", "age"]


def test_a_word_among_a_propertys_numbers_is_missing_and_a_doubt():
    frame = TABLE.assign(**{"Nozzle (mm)": ["oblong", 20, 25, 30, 20] * 6})
    assert np.isnan(compiled(frame).dataset.X[0, -1]) and doubted(compiled(frame)) == ["Nozzle (mm)"]
    assert not doubted(compiled(frame, categories=("Nozzle",)))


def test_the_only_strength_is_the_target_even_if_mixes_share_its_values():
    frame = TABLE.assign(**{STRENGTH: np.repeat([20.7, 27.6, 34.5, 41.4, 55.2], 6), "GWP": TABLE[CEMENT]})
    assert compiled(frame).inspection.target.name == STRENGTH
