import numpy as np
import pandas as pd
import pytest

from tests.data.tables import AGE, CEMENT, SAND, STRENGTH, WATER, compiled, doubted, ignored, mixes, roles

TABLE = mixes(60, ages=(28,))
Y, NOISE = TABLE[STRENGTH], np.random.default_rng(0).normal(size=60)

OUTCOMES = {
    "P (kN)": (22.5 * Y).round(),
    "Vp (m/s)": (3500 + 20 * Y + 70 * NOISE).round(-1),
    "k (W/mK)": (1.5 + 0.2 * NOISE).round(2),
    "Ticket": 10000 + 7 * Y.rank(method="first"),
    "Grade": "C" + (Y // 5 * 5).astype(int).astype(str),
    "Class": Y // 5 * 5,
    "Verdict": np.where(Y.median() < Y, "pass", "fail"),
    "Hammer": (15 + 0.5 * Y + 3 * NOISE).round(),
    "Depth (mm)": (900 / Y + NOISE).round(1),
    "W": (8 + 0.1 * NOISE).round(2),
    "F": np.where(NOISE > 0.5, 0, 22.5 * Y),
    "Rz": np.where(np.arange(60) % 3, (15 + 0.5 * Y + 2 * NOISE).round(1), 0),
    "Cement efficiency": (Y / TABLE[CEMENT]).round(3),
    "Water uptake": (5 + NOISE).round(2),
    "Specimen height (mm)": (150 - Y / 50).round(2),
    "Anisotropy index": (1.2 + 0.1 * NOISE).round(3),
    "Da (kg/m3)": (2350 + 30 * NOISE).round(),
}
KNOWN = {
    "Crumb (kg/m3)": (80 + 20 * NOISE).round(),
    "Crumb": np.maximum(0, 20 + 30 * NOISE).round(1),
    "KZ dosage": (60 + 9 * NOISE).round(1),
    "Blaine": (400 + 30 * NOISE).round(),
    "Q1": np.resize([2.61, 2.47, 2.55, 2.68], 60),
    "Q2": np.resize(np.arange(25, 500, 25), 60),
    "Q3": (TABLE[WATER] / TABLE[CEMENT]).round(3),
    "Quarry": np.resize(["north", "south", "east"], 60),
    "Design strength": (110 / 8 ** (TABLE[WATER] / TABLE[CEMENT])) // 10 * 10,
}


@pytest.mark.parametrize("name", OUTCOMES)
def test_an_outcome_is_left_out_and_asked_about_whatever_it_is_called(name):
    result = compiled(TABLE.assign(**{name: OUTCOMES[name]}))
    assert list(ignored(result)) == doubted(result) == [name]
    assert result.dataset.digest == compiled(TABLE).dataset.digest


@pytest.mark.parametrize("name", ["Rz", "Cement efficiency"])
def test_an_outcome_is_found_among_the_amounts_too(name):
    frame = TABLE.copy()
    frame.insert(2, name, OUTCOMES[name])
    assert doubted(compiled(frame)) == [name]


@pytest.mark.parametrize("floor", [0, 35])
def test_a_loose_outcome_among_the_amounts_is_asked_about_though_it_falls_to_zero(floor):
    frame = mixes(120, ages=(28,))
    scatter = np.random.default_rng(1).normal(0, 5, 120)
    frame.insert(2, "Rz", np.maximum(0, frame[STRENGTH] + scatter - floor).round(1))
    result = compiled(frame)
    assert list(ignored(result)) == doubted(result) == ["Rz"]


@pytest.mark.parametrize("name", ["Rz", "Rz (kg/m3)"])
def test_what_changes_as_a_mix_ages_is_no_ingredient(name):
    frame = mixes(20)
    frame.insert(2, name, np.maximum(0, 5 + 9 * NOISE).round(2))
    assert doubted(compiled(frame)) == [name]


@pytest.mark.parametrize("name", [CEMENT, WATER])
def test_an_unknown_column_that_the_other_amounts_give_way_to_is_an_ingredient(name):
    frame = TABLE.assign(Slag=50 + TABLE["Slag (kg/m3)"]).drop(columns="Slag (kg/m3)")
    assert not ignored(compiled(frame.rename(columns={name: "Rz"})))


def test_an_unknown_ingredient_may_rule_the_result():
    frame, crumb = TABLE.copy(), np.maximum(0, 40 + 60 * NOISE).round(1)
    frame.insert(2, "Crumb", crumb)
    frame[STRENGTH] = Y + 100 - 0.5 * crumb
    assert not ignored(compiled(frame))


def test_with_no_recipe_a_time_between_two_results_is_a_result():
    frame = pd.DataFrame({STRENGTH: Y, "Time": (15 + NOISE).round(1), "Weight loss": NOISE**2, "Age": 28})
    assert doubted(compiled(frame.assign(Q=np.resize([1, 5], 60)))) == ["Time"]


def test_initials_among_the_results_are_no_ingredient():
    frame = TABLE.assign(T500=(4 + NOISE).round(1), VF=(12 + 2 * NOISE).round(2))
    assert doubted(compiled(frame)) == ["VF"]


def test_what_follows_the_target_under_its_name_is_part_of_the_result():
    frame = TABLE.rename(columns={STRENGTH: "Spalling"}).assign(**{"Type of spalling": ["a", "b"] * 30})
    assert doubted(compiled(frame, target="Spalling")) == ["Type of spalling"]


def test_with_no_recipe_a_column_beyond_the_design_is_a_measurement():
    frame = pd.DataFrame(
        {"Q": np.arange(60) // 12, "Bath": list("abcd") * 15, "Age": np.resize(np.repeat([7, 28, 90], 4), 60)}
    )
    assert doubted(compiled(frame.assign(dM=NOISE.round(2), **{STRENGTH: Y}))) == ["dM"]


def test_what_is_known_before_casting_trains_with_no_doubt():
    result = compiled(TABLE.assign(**KNOWN))
    assert not ignored(result) and not doubted(result)


def test_an_unknown_column_that_makes_up_the_missing_mass_is_an_ingredient():
    frame = TABLE.drop(columns=SAND).assign(Homok=TABLE[SAND])
    assert "Homok" in roles(compiled(frame))


def test_specimens_numbers_and_densities_are_no_inputs():
    density = np.random.default_rng(0).normal(2300, 12, 90).round()
    result = compiled(mixes(ages=(28, 28, 28)).assign(Test=[1, 2, 3] * 30, Da=density))
    assert doubted(result) == ["Test", "Da"] and len(result.inspection.doubts) == 1


@pytest.mark.parametrize("answer", ["inputs", "ignore"])
def test_an_answered_doubt_goes_away_and_no_advice_takes_its_place(answer):
    result = compiled(TABLE.assign(P=OUTCOMES["P (kN)"]), **{answer: ("P",)})
    assert ("P" in roles(result)) == (answer == "inputs")
    assert not result.inspection.doubts and not any("'P'" in str(each) for each in result.inspection.findings)


def test_with_no_known_header_only_a_copy_of_the_target_is_left_out():
    frame = TABLE.drop(columns=AGE).set_axis(["x1", "x2", "x3", "x4", "x5", "y"], axis=1)
    assert list(ignored(compiled(frame.assign(x6=Y * 145)))) == ["x6"]


def test_a_measurement_whose_blanks_were_filled_with_its_mean_is_still_one():
    filled = np.where(np.arange(60) % 2, 8.1715, (8 + 2 * NOISE).round(2))
    assert doubted(compiled(TABLE.assign(Q=filled))) == ["Q"]


def test_with_no_recipe_a_measurement_between_results_is_one_too():
    frame = TABLE.drop(columns=AGE).set_axis(["x1", "x2", "x3", "x4", "x5", STRENGTH], axis=1)
    assert doubted(compiled(frame.assign(Q=NOISE.round(2), Slump=100))) == ["Q"]


def test_soundings_are_inputs_only_in_a_table_of_nothing_else():
    frame = TABLE[[STRENGTH]].assign(UPV=OUTCOMES["Vp (m/s)"], Diameter=100)
    assert "UPV" in roles(compiled(frame)) and "UPV" in ignored(compiled(frame.assign(Porosity=NOISE + 9)))


def test_a_rounded_result_is_known_by_its_company():
    frame = TABLE.assign(us1=np.resize(np.arange(25, 500, 25), 60), us2=(5 + NOISE).round(2))
    assert set(doubted(compiled(frame))) == {"us1", "us2"}


def test_an_unknown_amount_before_the_age_is_part_of_the_recipe():
    frame = mixes(60)
    frame.insert(5, "Foam", (30 + 5 * NOISE).round(1).repeat(3))
    assert not ignored(compiled(frame))


def test_a_materials_initials_between_two_results_head_a_result():
    frame = TABLE.assign(**{"SS 90 min": (9 + NOISE).round(2), "Slump": 100})
    assert doubted(compiled(frame)) == ["SS 90 min"]
