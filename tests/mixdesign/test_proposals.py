"""Whole designs, on simulated concretes whose true strength is known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pozzolan
from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.problem import DesignProblem
from pozzolan.mixdesign.request import Request
from tests.simulated import SCHEMA, concretes

CEMENT, SLAG, WATER, SAND, GRAVEL, AGE = SCHEMA.names
STRENGTH = SCHEMA.target.name
TABLE = concretes().to_frame()
POUNDS, PSI = 1.68555, 145.038


def fit(table, **decisions):
    """The estimator's model, with the target that the table's own header describes."""
    data = compile_tables([from_frame(table)], DataSpec(files=(), **decisions)).dataset
    estimator = pozzolan.PozzolanRegressor(families=["linear"], trials=1)
    return replace(estimator.fit(data.to_frame()[data.schema.names], data.y).model_, data=data)


@cache
def plain():
    return fit(TABLE)


def design(model, *wanted, **options):
    return pozzolan.design(model, *wanted, **options).mixes


def volume(mixes):
    return (
        mixes[CEMENT] / 3150 + mixes[SLAG] / 2900 + mixes[WATER] / 1000 + (mixes[SAND] + mixes[GRAVEL]) / 2650
    )


def test_every_mix_fills_a_cubic_metre_and_truly_meets_its_strength():
    mixes = design(plain(), 40)
    assert len(mixes) == 20
    np.testing.assert_allclose(volume(mixes), 0.98, atol=0.002)
    carbon = 0.762 * mixes[CEMENT] + 0.085 * mixes[SLAG] + 0.0029 * mixes[SAND] + 0.004 * mixes[GRAVEL]
    np.testing.assert_allclose(mixes["co2"], carbon, atol=0.006)
    assert mixes["co2"].is_monotonic_increasing and mixes["lower"].is_monotonic_increasing
    assert 40 <= mixes["lower"][0] < 40.5
    truth = 120 / 8 ** (mixes[WATER] / (mixes[CEMENT] + 0.7 * mixes[SLAG])) * 28 / (4 + 0.85 * 28)
    assert truth.min() >= 40
    assert (plain().predict(mixes)["warning"] == "").all()


def test_the_leanest_mix_is_leaner_than_any_tested_one_that_the_rule_accepts():
    tested = TABLE[(TABLE[AGE] == 28) & (plain().predict(TABLE)["lower"] >= 40)]
    assert design(plain(), 40)[CEMENT][0] < tested[CEMENT].min()


def test_a_seed_gives_its_own_mixes_every_time():
    assert design(plain(), 40, seed=1).equals(design(plain(), 40, seed=1))
    assert not design(plain(), 40, seed=1).equals(design(plain(), 40, seed=2))


def test_the_nearest_tested_mix_is_shown_with_its_result_at_that_age():
    for _, mix in design(plain(), 40, 90, count=3).iterrows():
        amounts = [float(part.split()[-1]) for part in mix["nearest_amounts"].split(";")]
        tested = TABLE[(TABLE[CEMENT] == amounts[0]) & (TABLE[GRAVEL] == amounts[-1]) & (TABLE[AGE] == 90)]
        assert tested[STRENGTH].tolist() == [mix["nearest_measured"]]
        assert abs(amounts[0] - mix[CEMENT]) < 90


@given(st.lists(st.floats(-500, 3000), min_size=6, max_size=6))
def test_any_numbers_are_repaired_into_a_mix_that_can_be_weighed(numbers):
    problem = DesignProblem.of(plain(), Request(strength=30))
    mix = dict(zip(SCHEMA.names, problem.repair(np.array([numbers]))[0], strict=True))
    assert volume(mix) == pytest.approx(0.98, abs=0.002)
    assert mix[SLAG] == 0 or mix[SLAG] >= TABLE[SLAG][TABLE[SLAG] > 0].min()
    assert all(
        value == round(value) and TABLE[name].min() <= value <= TABLE[name].max()
        for name, value in mix.items()
    )


def test_several_ages_are_met_at_once():
    mixes = design(plain(), [30, 35], [7, 28])
    assert (mixes[AGE] == 28).all()
    assert 30 <= plain().predict(mixes.assign(**{AGE: 7}))["lower"].min() < 31


def test_limits_hold():
    mixes = design(
        plain(), 30, limits={"water": 172.5, "Cement": ":380"}, water_binder="0.4:0.45", replacement=25
    )
    binder = mixes[CEMENT] + mixes[SLAG]
    assert (mixes[WATER] == 172.5).all() and mixes[CEMENT].max() <= 380
    assert (mixes[WATER] / binder).between(0.4, 0.45).all()
    np.testing.assert_allclose(mixes[SLAG] / binder, 0.25, atol=0.004)


def test_prices_add_an_objective_and_dear_slag_is_left_out_of_the_cheapest():
    mixes = design(plain(), 35, prices={"cement": 0.1, "slag": 0.5, "sand": 0.02, "gravel": 0.02})
    cost = 0.1 * mixes[CEMENT] + 0.5 * mixes[SLAG] + 0.02 * (mixes[SAND] + mixes[GRAVEL])
    np.testing.assert_allclose(mixes["cost"], cost, atol=0.006)
    assert mixes[SLAG][cost.idxmin()] == 0 < mixes[SLAG][0]


@pytest.mark.parametrize(
    ("options", "average"),
    [
        ({"specimen": "cylinder"}, 38.3),
        ({"specimen": "cube"}, 38.3 / 0.8),
        ({"specimen": "cylinder", "deviation": 5, "tests": 15}, 30 + 2.33 * 5.8 - 3.5),
    ],
)
def test_aci_raises_the_prediction(options, average):
    assert average <= design(plain(), 30, specified=True, **options)["prediction"].min() < average + 1


def test_an_exposure_class_sets_cement_water_and_strength():
    mixes = design(plain(), exposure="XS3", specimen="cube")
    assert mixes[CEMENT].min() >= 340 and (mixes[WATER] / mixes[CEMENT]).max() <= 0.45
    assert mixes["lower"].min() >= 45
    counted = design(plain(), exposure="XS3", specimen="cube", k_values={"slag": 0.6})
    assert counted[CEMENT].min() < 340 <= (counted[CEMENT] + 0.6 * counted[SLAG]).min()


def test_frost_classes_use_the_models_air():
    air = np.repeat(np.random.default_rng(0).choice([2, 2, 4.5], 120), 3)
    table = TABLE.assign(**{"Air content (%)": air, GRAVEL: (TABLE[GRAVEL] - 26.5 * (air - 2)).round()})
    mixes = design(fit(table, inputs=("Air content",)), exposure="XF2", specimen="cylinder")
    assert (mixes["Air content (%)"] == 4.5).all()
    np.testing.assert_allclose(volume(mixes), 0.955, atol=0.002)


def test_american_units():
    names = {name: name.replace("kg/m3", "lb/yd3") for name in SCHEMA.names[:5]}
    table = TABLE.assign(
        **{name: TABLE[name] * POUNDS for name in names}, **{STRENGTH: TABLE[STRENGTH] * PSI}
    )
    model = fit(table.rename(columns=names | {STRENGTH: "Strength (psi)"}))
    mixes = design(model, 5000, specified=True, specimen="cylinder", batch=1000)
    metric = mixes.rename(columns={new: old for old, new in names.items()})[list(names)] / POUNDS
    np.testing.assert_allclose(volume(metric), 0.98, atol=0.002)
    np.testing.assert_allclose(mixes["batch Cement (lb)"], metric[CEMENT] / 0.453592, rtol=1e-4)
    assert mixes["prediction"].min() == pytest.approx(6200, rel=0.02)
    assert mixes["co2"][0] < 300


def test_derived_columns_doses_fibres_and_categories():
    rng = np.random.default_rng(0)
    table = TABLE[TABLE[AGE] == 28].drop(columns=AGE).rename(columns={STRENGTH: "28-day strength (MPa)"})
    extra = {
        "w/c": (table[WATER] / table[CEMENT]).round(2),
        "Superplasticizer (%)": rng.uniform(0.5, 1, 120).round(2),
        "Fibre volume (%)": rng.choice([0, 0.5, 1], 120),
        "Metakaolin (kg/m3)": rng.choice([0, 0, 0, 20], 120),
        "Quarry": rng.choice(["North", "South"], 120, p=[0.7, 0.3]),
    }
    model = fit(table.assign(**extra))
    found = pozzolan.design(model, 35, limits={"Fibre volume": 0.5, "Quarry": "south"}, batch=1000)
    mixes, dose = (
        found.mixes,
        found.mixes["Superplasticizer (%)"] / 100 * (found.mixes[CEMENT] + found.mixes[SLAG]),
    )
    np.testing.assert_allclose(mixes["w/c"], mixes[WATER] / mixes[CEMENT], atol=0.0051)
    np.testing.assert_allclose(volume(mixes) + 0.005 + dose / 1100, 0.98, atol=0.002)
    np.testing.assert_allclose(mixes["batch Fibre volume (kg)"], 39.25)
    assert set(mixes["Quarry"]) == {"South"} and not mixes["Metakaolin (kg/m3)"].any()
    assert (model.predict(mixes)["warning"] == "").all()
    assert any("Metakaolin (kg/m3) has no carbon factor" in note for note in found.notes)
    assert any("Quarry = North" in note for note in pozzolan.design(model, 35).notes)
    with pytest.raises(PozzolanError, match="at 28 days only"):
        design(model, 35, 7)
    with pytest.raises(PozzolanError, match="and the mix needs it"):
        design(model, 35, limits={"Metakaolin": 20})


def test_water_may_be_given_only_as_a_ratio():
    ratio = (TABLE[WATER] / (TABLE[CEMENT] + TABLE[SLAG])).round(3)
    mixes = design(fit(TABLE.drop(columns=WATER).assign(**{"w/b": ratio})), 35)
    mixes[WATER] = mixes["w/b"] * (mixes[CEMENT] + mixes[SLAG])
    np.testing.assert_allclose(volume(mixes), 0.98, atol=0.002)


def test_a_users_constants_replace_the_defaults(tmp_path):
    (tmp_path / "own.yaml").write_text("cement: {co2: 0.9}\nGravel: {specific_gravity: 2.7}\n")
    mixes = design(plain(), 35, materials=tmp_path / "own.yaml")
    np.testing.assert_allclose(volume(mixes) + mixes[GRAVEL] * (1 / 2700 - 1 / 2650), 0.98, atol=0.002)
    assert (mixes["co2"] > 0.9 * mixes[CEMENT]).all()


def test_light_aggregate_is_noticed_in_the_tested_mixes():
    found = pozzolan.design(fit(TABLE.assign(**{GRAVEL: TABLE[GRAVEL] * 0.6})), 35)
    assert any("a density is wrong" in note for note in found.notes)
    assert volume(found.mixes).between(0.8, 0.85).all()


def test_an_impossible_strength_is_told_what_can_be_reached():
    with pytest.raises(
        PozzolanError, match=r"at least 90, .* in force: Cement \(kg/m3\) at most 300"
    ) as error:
        design(plain(), 90, limits={"cement": ":300"})
    reached = float(str(error.value).split("reached is ")[1].split(". ")[0])
    assert design(plain(), reached - 0.5, limits={"cement": ":300"})["lower"].max() < reached + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"water_binder": ":0.15"}, "w/b must be at most 0.15, and the closest"),
        ({"limits": {"cement": 900}}, "cannot be 900: the tested mixes have 22"),
        ({"limits": {"cemnt": 300}}, "Did you mean 'Cement"),
        ({"limits": {"cement": "400:300"}}, "lower end should come first"),
        ({"limits": {"cement": "much"}}, "should be a number"),
        ({"age": 365}, "ages of 7 to 90 days"),
        ({"age": [7, 28]}, "its own --age"),
        ({"specified": True}, "cubes or of cylinders"),
        ({"exposure": "XF4", "specimen": "cube"}, "needs 4% air"),
        ({"prices": {"cement": 0.1}}, "a price for 'Slag"),
        ({"prices": {"cement": -1}}, "'cement.price': Input should be greater"),
        ({"batch": float("nan")}, "batch"),
    ],
)
def test_a_bad_request_names_its_cause(options, message):
    with pytest.raises(PozzolanError, match=message):
        design(plain(), 35, **options)


def test_a_model_of_shares_is_refused():
    shares = TABLE.assign(**{name: TABLE[name] / 24 for name in SCHEMA.names[:5]})
    with pytest.raises(PozzolanError, match=r"masses per volume.*'Cement \(%\)' is in %"):
        design(fit(shares.rename(columns=lambda name: name.replace("kg/m3", "%"))), 35)


def test_held_inputs_follow_the_tested_mixes_that_fill_a_cubic_metre():
    is_north = TABLE.index < 220
    table = TABLE.assign(Plant=np.where(is_north, "North", "South"))
    table.loc[is_north, SAND] += 300
    table.loc[~is_north, SLAG] = 0
    found = pozzolan.design(fit(table, inputs=("Plant",)), 30)
    assert set(found.mixes["Plant"]) == {"South"} and not found.mixes[SLAG].any()
    np.testing.assert_allclose(volume(found.mixes), 0.98, atol=0.002)


def test_bounds_under_the_least_tested_dose():
    dear_slag = {"cement": 0.1, "slag": 5, "sand": 0.02, "gravel": 0.02}
    assert design(plain(), 30, limits={"slag": "1:"}, prices=dear_slag)[SLAG].min() >= 40
    assert not design(plain(), 30, limits={"slag": ":20"})[SLAG].any()


def test_a_mass_with_no_role_is_never_left_out_of_the_volume():
    amounts = np.random.default_rng(0).integers(20, 60, len(TABLE) // 3).repeat(3)
    model = fit(TABLE.assign(**{"MA (kg/m3)": amounts, SAND: TABLE[SAND] - amounts}))
    with pytest.raises(PozzolanError, match=r"MA \(kg/m3\) has no carbon factor.*--role"):
        design(model, 40)


def test_a_percentage_moves_with_the_mass_that_it_describes():
    wobble = np.random.default_rng(0).normal(1, 0.03, len(TABLE) // 3).repeat(3)
    mixes = design(fit(TABLE.assign(**{"Swap (%)": (TABLE[SLAG] / 4 * wobble).round(1)})), 40)
    assert mixes[SLAG].nunique() > 1
    np.testing.assert_allclose(mixes["Swap (%)"], mixes[SLAG] / 4, rtol=0.02)


def test_an_ingredient_is_present_just_when_the_input_that_describes_it_is():
    model = fit(TABLE.assign(**{"Blaine (m2/kg)": np.where(TABLE[SLAG] > 0, 420, 0)}))
    assert (design(model, 35, limits={"Blaine": 420})[SLAG] >= 40).all()
    assert (design(model, 35, limits={"Blaine": 0})[SLAG] == 0).all()
