import numpy as np

from tests.data.tables import CEMENT, SLAG, STRENGTH, WATER, compiled, doubted, mixes, roles

TABLE = mixes(20, ages=(28,))


def test_a_cement_that_is_the_sum_of_its_parts_is_not_counted_beside_them():
    parts = TABLE.assign(Clinker=0.95 * TABLE[CEMENT], Gypsum=0.05 * TABLE[CEMENT])
    found = roles(compiled(parts.assign(**{CEMENT: TABLE[CEMENT] + TABLE[SLAG]})))
    assert (found[CEMENT], found["Clinker"], found[SLAG]) == (None, "cement", "slag")


def test_the_clinker_in_a_cement_is_not_counted_again():
    found = roles(compiled(TABLE.assign(Clinker=0.8 * TABLE[CEMENT])))
    assert (found[CEMENT], found["Clinker"]) == ("cement", None)
    assert roles(compiled(TABLE.rename(columns={CEMENT: "Clinker"})))["Clinker"] == "cement"


def test_a_total_or_a_share_of_the_additions_has_no_role():
    frame = TABLE.assign(PFA=TABLE[WATER] // 3)
    total = frame[SLAG] + frame["PFA"]
    assert roles(compiled(frame.assign(SCM=total)))["SCM"] is None
    assert (
        roles(compiled(frame.assign(**{"SCM (%)": 100 * total / (total + frame[CEMENT])})))["SCM (%)"] is None
    )
    assert roles(compiled(frame.assign(SCM=30)))["SCM"] == "other_binder"


def test_a_cements_specific_weight_and_class_are_its_properties():
    frame = TABLE.assign(**{"Specific weight of cement": [2810, 3150] * 10, "CS": [32.5, 42.5] * 10})
    result = compiled(frame)
    assert result.inspection.target.name == STRENGTH
    assert (roles(result)["Specific weight of cement"], roles(result)["CS"]) == (None, None)


def test_a_fraction_under_the_initials_of_a_strength_is_not_the_target():
    result = compiled(TABLE.rename(columns={STRENGTH: "fc"}).assign(CS=[0, 0.1, 0.2, 0.25] * 5))
    assert result.inspection.target.name == "fc" and "CS" in roles(result)


def test_a_strength_before_the_inputs_that_mixes_share_is_not_the_target():
    frame = mixes(40, ages=(28,)).rename(columns={STRENGTH: "Strain (%)"})
    frame.insert(0, "Matrix strength (MPa)", [84.3, 190.2, 151.7, 200.9] * 10)
    result = compiled(frame)
    assert result.inspection.target.name == "Strain (%)" and doubted(result) == ["Matrix strength (MPa)"]


def test_rows_that_differ_only_by_a_dose_adjusted_on_the_day_are_one_mix():
    frame, rng = mixes(40, ages=(28,)), np.random.default_rng(0)
    frame[STRENGTH] += rng.normal(0, 5, 40)
    frame = frame.assign(SP=rng.uniform(2, 9, 40)).loc[frame.index.repeat(3)]
    frame["SP"] = (frame["SP"] * rng.uniform(0.7, 1.3, 120)).round(1)
    frame[STRENGTH] += rng.normal(0, 1, 120)
    assert compiled(frame).inspection.mixes == 40


def test_the_one_unknown_mass_that_suits_the_water_is_the_cement_with_a_doubt():
    frame = mixes().rename(columns={"Cement (kg/m3)": "Type I/II (kg/m3)"})
    result = compiled(frame)
    assert (roles(result)["Type I/II (kg/m3)"], doubted(result)) == ("cement", ["Type I/II (kg/m3)"])
    assert (
        roles(compiled(frame.assign(**{"NaOH (kg/m3)": 40 + frame.index // 3})))["Type I/II (kg/m3)"] is None
    )
