"""The Predict tab, in Chromium."""

import re

import pandas as pd
import pytest

import pozzolan
from pozzolan.figures.labels import names_of, with_unit
from tests.app.conftest import NASTY, QUICK
from tests.app.steps import (
    choose_model,
    downloaded,
    expect,
    fill,
    on_a_phone,
    open_tab,
    settled,
    upload,
    visit,
)
from tests.simulated import SCHEMA, concretes

LABELS = [name.replace("m3", "m³") for name in SCHEMA.names]
CEMENT, SLAG, WATER, *_, AGE = LABELS
MIX = [400, 2.5, 180, 790, 1000, 28]


def predicted(workspace, reference="strength"):
    return pozzolan.load(reference, workspace).predict(pd.DataFrame([MIX], columns=SCHEMA.names)).iloc[0]


@pytest.fixture
def typed(page, address):
    panel = visit(page, address, "Predict")
    fill(panel, dict(zip(LABELS, MIX, strict=True)))
    return panel


def test_it_opens_on_production(page, address):
    page.goto(address)
    expect(page.locator("#model option:checked")).to_have_text("strength version 1 (Production)")
    expect(page.locator("#answer .headline")).to_be_visible()
    expect(page.get_by_role("tabpanel", name="Predict").get_by_label(AGE)).to_have_value("28")


def test_a_typed_mix_gets_the_models_answer_and_a_warning_outside_the_domain(typed, workspace):
    row, answer = predicted(workspace), typed.locator("#answer")
    expect(answer).to_contain_text(f"90% interval: {row['lower']:.3g} to {row['upper']:.3g} MPa")
    expect(answer.locator(".headline")).to_have_text(f"{row['prediction']:.3g} MPa")
    expect(answer).to_contain_text("Normal strength")
    expect(typed.get_by_text("Tested: 7 to 90")).to_be_visible()
    expect(typed.locator(".bars")).to_contain_text("Cement = 400 kg/m³")

    fill(typed, {CEMENT: 800})
    expect(answer).to_contain_text("Cement (kg/m3) is outside the tested range")
    expect(answer).to_contain_text("High strength")


def test_a_fault_takes_the_answers_place_and_stays(typed):
    typed.page.route("**/predict/answer", lambda route: route.fulfill(status=500))
    fill(typed, {CEMENT: 410})
    expect(typed.locator("#answer")).to_have_text(re.compile("^That failed through a fault"))


def test_a_comma_is_a_decimal_mark_and_the_wheel_changes_nothing(typed):
    fill(typed, {SLAG: "2,5"})
    expect(typed.locator(".bars")).to_contain_text("Slag = 2.5 kg/m³")
    typed.get_by_label(SLAG).hover()
    typed.page.mouse.wheel(0, -300)
    expect(settled(typed).get_by_label(SLAG)).to_have_value("2,5")


def test_an_entry_that_is_no_amount_gets_no_number(typed):
    for label, text, cause in [
        (CEMENT, "-5", "-5 is negative"),
        (CEMENT, "1e308", "too large"),
        (CEMENT, "lots", "'lots' is not a number"),
        (CEMENT, "1,200", "could be 1200 or 1.2"),
        (AGE, "", "Fill in “Age (days)”"),
    ]:
        fill(typed, {CEMENT: 400, label: text})
        expect(typed.locator("#answer")).to_contain_text(cause)
        expect(typed.locator(".headline, img, .bars")).to_have_count(0)


def test_the_number_is_marked_at_once_and_goes_when_the_server_does(page, serving, workspace):
    with serving(workspace) as address:
        panel = visit(page, address, "Predict")
        page.route("**/predict/answer", lambda route: None, times=1)  # never answered
        panel.get_by_label(WATER).fill("175")
        expect(panel.locator("#answer")).to_have_attribute("aria-busy", "true")
    panel.get_by_label(WATER).fill("170")
    expect(page.get_by_text("Pozzolan does not answer")).to_be_visible()
    expect(panel.locator(".headline, img")).to_have_count(0)
    expect(panel.get_by_label(WATER)).to_have_value("170")


def test_the_typed_mix_stays_when_the_model_changes_and_each_property_is_answered(typed, workspace):
    choose_model(typed.page, "strength/2")
    row = predicted(workspace, "strength/2")
    headlines = [f"{row['prediction']:.3g} MPa", f"{row['Slump (mm) prediction']:.0f} mm"]
    expect(typed.locator(".headline")).to_have_text(headlines)
    expect(typed.get_by_label(CEMENT)).to_have_value("400")


def test_a_classifier_answers_and_its_labels_stay_text(page, address):
    panel = visit(page, address, "Predict", "grade/1")
    fill(panel, {CEMENT: 490, WATER: 160})
    expect(panel.locator("#answer")).to_contain_text("Probability")
    expect(panel.locator(".headline")).to_have_text(NASTY)
    expect(panel.get_by_label(re.compile("^Note <img"))).to_have_value(re.compile("^<"))
    expect(page.locator("img[src=x]")).to_have_count(0)
    for cement, water, label in ((490, 160, "<img"), (230, 205, "low")):
        fill(panel, {CEMENT: cement, WATER: water})
        expect(panel.locator("#reasons")).to_contain_text(f"Probability of class {label}")


def test_a_model_that_is_no_better_than_a_guess_says_so(page, address):
    answer = visit(page, address, "Predict", "coin/1").locator("#answer")
    expect(answer).to_contain_text("Do not rely on it: it is not clearly better")
    expect(answer).not_to_contain_text("Probability")


def test_on_a_phone_the_answer_is_in_view_while_typing(typed):
    on_a_phone(typed.page)
    typed.get_by_label(AGE).scroll_into_view_if_needed()
    expect(typed.locator(".headline")).to_be_in_viewport(ratio=1)


def test_a_ratio_is_not_typed_but_worked_out(page, serving, tmp_path):
    table = concretes(30).to_frame()
    table["w/c"] = (table["Water (kg/m3)"] / table["Cement (kg/m3)"]).round(2)
    pozzolan.train(table, workspace=tmp_path, **QUICK)
    with serving(tmp_path) as address:
        panel = visit(page, address, "Predict")
        fill(panel, {CEMENT: 400, WATER: 180})
        expect(panel.get_by_role("textbox")).to_have_count(len(LABELS))
        expect(panel.locator(".bars")).to_contain_text("w/c = 0.45")


def test_sixty_inputs_are_grouped_and_their_blanks_stay_blank(page, serving, mirror, tmp_path):
    recycled = mirror.parent / "inputs" / "recycled-column-per-age" / "ds6.csv"
    if not recycled.exists():
        pytest.skip("There is no table of recycled concretes beside the mirror")
    pozzolan.train(recycled, workspace=tmp_path, **QUICK)
    with serving(tmp_path) as address:
        panel = visit(page, address, "Predict")
        shown, boxes = panel.locator(".headline").inner_text(), panel.locator("[name]").all()
        assert len(boxes) > 50 and sum(box.is_visible() for box in boxes) < 20
        mix = {box.get_attribute("aria-label"): box.input_value() for box in boxes}
        assert list(mix.values()).count("") > 10

        schema = pozzolan.load("ds6", tmp_path).schema
        headers = dict(zip(map(with_unit, names_of(schema), schema.inputs), schema.names, strict=True))
        pd.DataFrame([mix]).rename(columns=headers).to_csv(tmp_path / "one.csv", index=False)
        upload(panel := open_tab(page, "File"), tmp_path / "one.csv")
        assert float(shown.split()[0]) == pytest.approx(
            downloaded(panel, "Download")["prediction"][0], abs=0.06
        )
