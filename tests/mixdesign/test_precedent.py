"""Proposals stay among tested mixes, and a model that did not choose them finds them strong enough."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pozzolan
from benchmarks.design import has_precedent, judged_by_halves, judged_by_truth
from pozzolan.errors import PozzolanError
from pozzolan.mixdesign.comparable import at_age
from tests.mixdesign.test_proposals import (
    AGE,
    CEMENT,
    GRAVEL,
    SAND,
    SLAG,
    STRENGTH,
    TABLE,
    WATER,
    design,
    fit,
    plain,
)
from tests.simulated import concretes

PLASTICIZER = "Superplasticizer (kg/m3)"
QUICK = {"families": ["xgboost"], "trials": 1}


def test_proposals_meet_their_strength_by_the_truth():
    judged = judged_by_truth(40, [35], **QUICK)
    assert len(judged) >= 10 and (judged["strength"] >= 35).mean() >= 0.9


def test_proposals_meet_their_strength_by_a_model_of_the_other_half():
    judged = judged_by_halves(TABLE.assign(mix=TABLE.index // 3), [35], target=STRENGTH, **QUICK)
    assert len(judged) >= 20 and (judged["strength"] >= 35).mean() >= 0.9


def test_a_dry_mix_keeps_the_plasticizer_that_dry_tested_mixes_needed():
    dose = ((200 - TABLE[WATER]).clip(0) / 4000 * (TABLE[CEMENT] + TABLE[SLAG])).round(1)
    table = TABLE.assign(**{PLASTICIZER: dose})
    mixes = design(fit(table), 40)
    assert has_precedent(mixes, table).all()
    assert not has_precedent(mixes.assign(**{PLASTICIZER: 0}), table).all()


def test_concretes_take_nothing_from_the_mortars_ranges():
    mortars = concretes(seed=1).to_frame()
    mortars[[CEMENT, SLAG, WATER]] *= 0.5
    mortars[SAND], mortars[GRAVEL] = mortars[SAND] + mortars[GRAVEL] + 400, 0
    model = fit(pd.concat([TABLE, mortars], ignore_index=True))
    mixes = design(model, 30)
    assert mixes[GRAVEL].min() > 0 and mixes[WATER].min() >= 150 and mixes[CEMENT].min() >= 220
    assert design(model, 30, limits={"Gravel": 0})[WATER].max() <= 105


def test_mixes_that_were_only_tested_young_back_no_promise():
    model = fit(TABLE[(TABLE[SLAG] == 0) | (TABLE[AGE] == 7)])
    mixes = design(model, 35)
    assert not mixes[SLAG].any() and (mixes["nearest_age"] == 28).all()
    assert design(model, 25, 7)[SLAG].any()


def test_a_proposal_that_its_nearest_mix_contradicts_is_left_out():
    """The model stays as it was, and only the record of the leanest proposal's neighbour changes."""
    before = design(plain(), 40)
    data = plain().data
    weak = np.where(data.origins == before["nearest_tested"][0], 30, data.y)
    after = design(replace(plain(), data=replace(data, y=weak)), 40)
    assert before["nearest_tested"][0] not in set(after["nearest_tested"])
    assert after["nearest_measured"].min() >= 40


def test_an_age_between_two_tests_is_interpolated_and_says_so():
    data = concretes(5)
    between = at_age(data, 14)
    assert sorted(between.y) == pytest.approx(sorted((data.y[::3] + data.y[1::3]) / 2))
    assert all(origin.endswith("(interpolated)") for origin in between.origins)
    assert sorted(at_age(data, 30).y) == sorted(data.y[1::3])
    with pytest.raises(PozzolanError, match="No mix was tested near 14 days"):
        at_age(data.take(np.array([0, 4])), 14)


def test_a_second_column_for_the_water_follows_it_despite_a_slip():
    effective = TABLE[WATER] + TABLE.index // 3 % 3
    table = TABLE.assign(**{"Effective (l)": effective.mask(TABLE.index < 3, 330)})
    mixes = design(fit(table, roles={"Effective (l)": None}), 40)
    np.testing.assert_allclose(mixes["Effective (l)"], mixes[WATER], atol=2)


def test_an_input_that_the_masses_decide_keeps_them_near_where_it_is_held():
    def lime(mixes):
        return 64 - 150 * (mixes[SLAG] / (mixes[CEMENT] + mixes[SLAG])) ** 2

    mixes = design(fit(TABLE.assign(Lime=lime(TABLE).round(1)), roles={"Lime": None}), 35)
    assert abs(lime(mixes) - mixes["Lime"]).max() < 0.2 * np.ptp(lime(TABLE))


def test_a_geopolymer_keeps_its_activator(tmp_path):
    alkali = "NaOH solution (kg/m3)"
    table = TABLE.rename(columns={CEMENT: "Fly ash (kg/m3)", WATER: alkali})
    (tmp_path / "own.yaml").write_text(f"{alkali}: {{co2: 0.6, specific_gravity: 1.3}}")
    model = fit(table)
    mixes = pozzolan.design(model, 35, materials=tmp_path / "own.yaml").mixes
    doses = [rows[alkali] / (rows["Fly ash (kg/m3)"] + rows[SLAG]) for rows in (mixes, table)]
    assert doses[0].min() >= doses[1].min() - 1e-9 and mixes["co2"].min() > 0.6 * 150
    with pytest.raises(PozzolanError, match=r"NaOH solution .* has no carbon factor"):
        design(model, 35)


def test_a_series_that_only_swaps_binders_is_designed_from_end_to_end():
    slag = np.arange(0, 201, 20)
    masses = {CEMENT: 400 - slag, "Fly ash (kg/m3)": slag, WATER: 180, SAND: 700, GRAVEL: 1100}
    mixes = design(fit(pd.DataFrame(masses | {STRENGTH: 45 - slag / 10 + slag % 3 / 10})), 30)
    assert mixes[CEMENT].min() < 280 and mixes[CEMENT].max() > 380


def test_the_supplier_that_is_held_is_one_whose_mixes_reached_the_strength():
    is_usual = TABLE.index < 210
    strengths = TABLE[STRENGTH] * np.where(is_usual, 0.6, 1)
    model = fit(TABLE.assign(Quarry=np.where(is_usual, "North", "South"), **{STRENGTH: strengths}))
    assert [set(design(model, strength)["Quarry"]) for strength in (18, 45)] == [{"North"}, {"South"}]
