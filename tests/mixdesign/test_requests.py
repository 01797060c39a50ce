"""Every part of a request is honoured or refused, and the answer is ready to be batched."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pozzolan
from pozzolan.data.columns.specimens import cube_factor, cube_strength
from pozzolan.data.schema import Conversion, CylinderFactors
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.tables import printable
from tests.mixdesign.test_proposals import (
    CEMENT,
    GRAVEL,
    SAND,
    SLAG,
    TABLE,
    WATER,
    design,
    fit,
    plain,
    volume,
)

TODAY = {"cement": 400, "Water": 180, "Sand": 780, "Gravel": 1000}
PRICES = {"cement": 0.1, "slag": 0.07, "sand": 0.02, "gravel": 0.02}


@pytest.mark.parametrize(("addition", "k", "cap"), [("Fly ash", 0.4, 0.33), ("Silica fume", 2, 0.11)])
def test_an_addition_counts_only_up_to_its_cap(addition, k, cap):
    name = f"{addition} (kg/m3)"
    model = fit(TABLE.rename(columns={SLAG: name}))
    mixes = design(model, exposure="XC2", specimen="cylinder", k_values={addition: k})
    counted = mixes[CEMENT] + min(k, 1) * np.minimum(mixes[name], cap * mixes[CEMENT])
    assert 280 <= counted.min() < 290 and (mixes[WATER] / counted).max() <= 0.6
    assert mixes[CEMENT].min() < 280


def test_a_class_names_what_no_model_can_check():
    assert "sulfate-resisting" in " ".join(pozzolan.design(plain(), exposure="XA2", specimen="cube").notes)


@pytest.mark.parametrize("level", [0.5, 0.99])
def test_the_strength_is_the_5_percent_fractile_at_any_level(level):
    model = replace(plain(), intervals=plain().intervals.replace(confidence_level=level))
    mixes = design(model, 40)
    np.testing.assert_allclose(mixes["lower_5pct"], design(plain(), 40)["lower"])
    np.testing.assert_allclose(mixes["lower"], model.predict(mixes)["lower"])


def test_air_that_the_model_does_not_know_costs_strength():
    found = pozzolan.design(plain(), 30, air=6)
    assert 30 <= 0.8 * plain().predict(found.mixes)["lower"].min() < 31
    np.testing.assert_allclose(volume(found.mixes), 0.94, atol=0.002)
    assert "cut by 20%" in found.notes[0]


@given(st.floats(1, 200))
def test_cubes_convert_by_one_continuous_rule(cube):
    cylinder, next_up = (each * cube_factor(each, CylinderFactors()) for each in (cube, cube + 0.1))
    assert 0 < next_up - cylinder < 0.13
    assert cube_strength(cylinder, "MPa") == pytest.approx(cube)


def test_a_model_stored_with_a_step_keeps_it():
    factors = Conversion.model_validate_json('{"factors": {"cube": 0.8}}').factors
    assert cube_factor(np.array([59.9, 60]), factors) == pytest.approx([0.8, 0.9])


def test_two_limits_on_a_column_both_hold_each_in_its_own_unit():
    mixes = design(plain(), 35, limits=[("cement", "300:"), ("Cement", ":350"), ("Water (lb/yd3)", 290)])
    assert mixes[CEMENT].between(300, 350).all()
    np.testing.assert_allclose(mixes[WATER], 172.05, atol=0.01)
    assert "Cement (kg/m3) 300 to 350; Water (kg/m3) 172.05" in mixes["request"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limits": [("cement", ":300"), ("cement", "350:")]}, "cannot be both at most 300 and at least 350"),
        ({"limits": {"Water (%)": 8}}, "cannot be converted"),
        ({"air": 15}, "up to 10%"),
        ({"k_values": {"slag": 0.6}}, "Add --exposure"),
        ({"k_values": {"fly_ash": 0.4}, "exposure": "XC1"}, "no ingredient that is taken as 'fly_ash'"),
        ({"k_values": {"sand": 0.4}, "exposure": "XC1"}, "not an addition"),
        ({"moisture": {"sand": 4}}, "Add --batch"),
        ({"moisture": {"sand": 4}, "batch": 20}, "needs its --absorption"),
        ({"moisture": {"cement": 4}, "batch": 20}, "Only an aggregate"),
        ({"moisture": {"sand": 45}, "absorption": {"sand": 0}, "batch": 20}, "more water than the mix has"),
        ({"current": {"cement": 400, "water": 180}}, "Give every ingredient"),
        ({"current": TABLE}, "should hold one mix"),
    ],
)
def test_what_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(PozzolanError, match=message):
        design(plain(), 35, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cement: {co2: -0.7}", "greater than or equal to 0"),
        ("cement: {co2: 762}", "per tonne, write 0.762"),
        ("Sand: {co2: 2.9}", "per tonne, write 0.0029"),
        ("cement: {co2: 0.7}\ncement: {co2: 0.9}", "line 2: 'cement' is given twice"),
        ("cement: {co2: 0.7, co2: 0.9}", "'co2' is given twice"),
        ("Sand: {co2: 0.01}\nSand (kg/m3): {co2: 0.02}", "are one column"),
    ],
)
def test_a_wrong_materials_file_is_refused(tmp_path, text, message):
    (tmp_path / "own.yaml").write_text(text)
    with pytest.raises(PozzolanError, match=message):
        design(plain(), 35, materials=tmp_path / "own.yaml")


@pytest.mark.parametrize("as_table", [False, True])
def test_savings_are_against_the_current_mix(as_table):
    table = pd.DataFrame([[400, 180, 780, 1000]], columns=[CEMENT, WATER, SAND, GRAVEL])
    mixes = design(plain(), 35, current=table if as_table else TODAY, prices=PRICES)
    np.testing.assert_allclose(mixes["co2_saving"] + mixes["co2"], 304.8 + 2.262 + 4, atol=0.011)
    np.testing.assert_allclose(mixes["cost_saving_pct"], 100 * (1 - mixes["cost"] / 75.6), atol=0.06)


def test_a_batch_is_corrected_for_moisture_and_its_sheet_keeps_names_as_text():
    name = "Superplasticizer <script>x</script> (kg/m3)"
    table = TABLE.assign(**{name: 2 + TABLE.index // 3 % 2})
    found = pozzolan.design(
        fit(table, roles={name: "admixture"}), 35, batch=100, moisture={"sand": 5}, absorption={"sand": 1}
    )
    mixes, sheet = found.mixes, printable(found)
    np.testing.assert_allclose(mixes["batch Sand (kg)"], mixes[SAND] / 10 * 1.05 / 1.01, atol=1e-4)
    together = mixes["batch Sand (kg)"] + mixes["batch Water (kg)"]
    np.testing.assert_allclose(together, (mixes[SAND] + mixes[WATER]) / 10, atol=1e-3)
    np.testing.assert_allclose(mixes.filter(like="(mL)").squeeze(), mixes[name] * 100 / 1.1, atol=0.06)
    assert f">{mixes['batch Sand (kg)'][0]:.2f}<" in sheet and "Not corrected for moisture: Gravel" in sheet
    assert "<script>" not in sheet and "&lt;script&gt;" in sheet
