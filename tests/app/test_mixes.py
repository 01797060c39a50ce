"""The Design and Next mixes tabs, in Chromium."""

import pytest

import pozzolan
from tests.app.steps import (
    choose,
    choose_model,
    downloaded,
    expect,
    fill,
    on_a_phone,
    press,
    settled,
    unfold,
    upload,
    visit,
)
from tests.simulated import SCHEMA, concretes

STRENGTH, AGE, EARLY, EARLY_AGE = "Strength (MPa)", "Age (days)", "Early strength (MPa)", "Early age (days)"


@pytest.fixture
def panel(page, address):
    return visit(page, address, "Design")


def test_a_mix_is_designed_picked_and_downloaded(panel, workspace):
    fill(panel, {STRENGTH: 200})
    press(panel, "Find mixes")
    expect(panel.locator("#designed")).to_contain_text("must be at least 200, and the closest")

    unfold(panel, "Limits")
    fill(panel, {STRENGTH: 35, "Slag (kg/m³), to": 0})
    press(panel, "Find mixes")
    expect(panel.locator("#designed")).to_contain_text("Workability was not checked")
    expect(panel).not_to_contain_text("--")
    panel.get_by_label("Pick a mix").select_option(index=2)
    expect(panel.locator("#picked")).to_contain_text("Mix 3")
    expected = pozzolan.design(pozzolan.load("strength", workspace), 35, limits={"Slag": ":0"}).mixes
    mix = downloaded(panel, "Download this mix")
    assert mix[SCHEMA.names].values.tolist() == expected[SCHEMA.names].values[[2]].tolist()
    assert len(downloaded(panel, "Download all")) == len(expected)
    on_a_phone(panel.page)


def test_mixes_go_with_the_requirements_that_they_met(panel):
    unfold(panel, "Exposure")
    unfold(panel, "Codes")
    choose(panel, "Strengths are of", "Cylinders")
    panel.get_by_label("XC4").check()
    press(panel, "Find mixes")
    assert downloaded(panel, "Download all")["Cement (kg/m3)"].min() >= 300
    panel.get_by_label("XS3").check()
    expect(panel.locator("#designed")).to_be_empty()
    press(panel, "Find mixes")
    assert downloaded(panel, "Download all")["Cement (kg/m3)"].min() >= 340


def test_a_missing_value_is_asked_for(panel):
    for values, wanted in [
        (("", 28, 20, 7), STRENGTH),
        ((40, "", 20, 7), AGE),
        ((40, 28, 20, ""), EARLY_AGE),
        ((40, 28, "", 7), EARLY),
        ((40, "", "", ""), AGE),
        (("", 28, "", ""), STRENGTH),
    ]:
        fill(panel, dict(zip((STRENGTH, AGE, EARLY, EARLY_AGE), values, strict=True)))
        press(panel, "Find mixes")
        expect(panel.locator("#designed")).to_have_text(f"Fill in “{wanted}”.")
    fill(panel, {STRENGTH: -3})
    press(panel, "Find mixes")
    expect(panel.locator("#designed")).to_have_text("“Strength” should be greater than 0.")


def test_a_change_of_model_ends_the_search_and_keeps_the_requirements(panel):
    fill(panel, {STRENGTH: 33})
    panel.page.route("**/design/mixes", lambda route: None, times=1)  # never answered
    panel.get_by_role("button", name="Find mixes").click()
    expect(panel.locator("#designed")).to_have_text("Searching…")
    choose_model(panel.page, "strength/2")
    expect(settled(panel).locator("#designed")).to_be_empty()
    expect(panel.get_by_label(STRENGTH, exact=True)).to_have_value("33")

    fill(panel, {"Slump (mm), from": 150})
    press(panel, "Find mixes")
    assert downloaded(panel, "Download all")["lower_Slump (mm)"].min() >= 150


def test_the_next_round_is_that_of_python(page, address, tmp_path):
    concretes(8, (28,)).to_frame().to_csv(sheet := tmp_path / "trials.csv", index=False)
    upload(panel := visit(page, address, "Next mixes"), sheet)
    press(panel, "Propose a round")
    expect(panel.locator("#round")).to_have_text(f"Fill in “{STRENGTH}”.")
    fill(panel, {STRENGTH: 40, "How many mixes": 3})
    press(panel, "Propose a round")
    expected = pozzolan.suggest(sheet, strength=40, minimize="co2", count=3).mixes
    assert (
        downloaded(panel, "Download")[SCHEMA.names].values.tolist() == expected[SCHEMA.names].values.tolist()
    )
    on_a_phone(page)
    choose(panel, "Goal", "Greatest strength")
    expect(panel.locator("#round")).to_be_empty()
