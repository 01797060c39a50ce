"""Each flow of the app, in Chromium."""

import re

import pandas as pd
import pytest
import requests

import pozzolan
from tests.app.conftest import NASTY
from tests.simulated import SCHEMA, concretes

expect = pytest.importorskip("playwright.sync_api").expect


def choose(page, label, option):
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).first.click()


def visit(page, address, tab, model="strength version 1"):
    page.goto(address)
    expect(page.locator("#answer")).to_be_visible()
    choose(page, "Model", model)
    page.get_by_role("tab", name=tab).click()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_text(button).click()
    return pd.read_csv(download.value.path(), keep_default_na=False)


def test_a_typed_mix_gets_the_models_answer_and_a_warning_outside_the_domain(page, address, workspace):
    visit(page, address, "Predict")
    mix = [400, 0, 180, 790, 1000, 28]
    for name, value in zip(["Cement", "Slag", "Water", "Sand", "Gravel", "Age"], mix, strict=True):
        page.get_by_role("spinbutton", name=name).fill(str(value))
    row = pozzolan.load("strength", workspace).predict(pd.DataFrame([mix], columns=SCHEMA.names)).iloc[0]
    answer = page.locator("#answer")
    expect(answer).to_contain_text(f"90% interval: {row['lower']:.3g} to {row['upper']:.3g} MPa")
    expect(answer.locator(".headline")).to_have_text(f"{row['prediction']:.3g} MPa")
    expect(answer).to_contain_text("Normal strength")
    expect(answer.locator(".caution")).to_have_count(0)
    expect(page.get_by_text("Tested: 7 to 90")).to_be_visible()
    expect(page.locator("#figures img")).to_have_count(2)

    page.get_by_role("spinbutton", name="Cement").fill("800")
    expect(answer).to_contain_text("Cement (kg/m3) is outside the tested range")
    expect(answer).to_contain_text("High strength")
    page.get_by_role("spinbutton", name="Cement").fill("-5")
    expect(answer).to_contain_text("-5 is negative")
    expect(page.locator("#figures img")).to_have_count(0)


def test_a_classifier_answers_and_its_labels_stay_text(page, address):
    visit(page, address, "Predict", "grade")
    expect(page.locator("#answer")).to_contain_text("Probability")
    page.get_by_role("spinbutton", name="Cement").fill("490")
    expect(page.locator("#answer .headline")).to_have_text(NASTY)
    expect(page.get_by_label(re.compile("^Note <img"))).to_have_value(re.compile("^<"))
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_a_spreadsheet_comes_back_with_predictions(page, address, workspace, tmp_path):
    mixes = concretes(4, seed=3).to_frame().assign(Name=["=1+1", NASTY, "c"] * 4)
    mixes.drop(columns="Water (kg/m3)").to_csv(tmp_path / "dry.csv", index=False)
    mixes.to_csv(tmp_path / "new.csv", index=False)
    visit(page, address, "File")
    page.locator("#mixes-file input[type=file]").set_input_files(tmp_path / "dry.csv")
    expect(page.locator("#predicted")).to_contain_text("dry.csv has no column 'Water (kg/m3)'")

    page.locator("#mixes-file").get_by_label("Clear").click()
    page.locator("#mixes-file input[type=file]").set_input_files(tmp_path / "new.csv")
    expect(page.locator("#predicted")).to_contain_text(NASTY)
    returned = downloaded(page, "Download with predictions")
    expected = pozzolan.load("strength", workspace).predict(mixes)
    assert returned["prediction"].tolist() == pytest.approx(expected["prediction"].tolist(), abs=0.005)
    assert returned["Name"][0] == "'=1+1"


def test_a_mix_is_designed_picked_and_downloaded(page, address, workspace):
    visit(page, address, "Design")
    page.get_by_label("Strength (MPa)", exact=True).fill("200")
    page.get_by_role("button", name="Find mixes").click()
    expect(page.locator("#design-status")).to_contain_text("must be at least 200, and the closest")

    page.get_by_label("Strength (MPa)", exact=True).fill("35")
    page.get_by_role("button", name="Limits").click()
    page.get_by_role("textbox", name="Slag").fill("0")
    page.get_by_role("button", name="Find mixes").click()
    expect(page.locator("#front img")).to_be_visible()
    expect(page.locator("#design-status")).to_contain_text("Workability was not checked")
    choose(page, "Pick a mix", "Mix 3:")
    expect(page.locator("#picked")).to_contain_text("Mix 3")
    mix = downloaded(page, "Download this mix")
    expected = pozzolan.design(pozzolan.load("strength", workspace), 35, limits={"Slag": 0}).mixes
    assert mix[SCHEMA.names].values.tolist() == expected[SCHEMA.names].values[[2]].tolist()
    assert len(downloaded(page, "Download all")) == 20

    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_a_first_model_is_trained_behind_a_password(page, serving, tmp_path):
    table = concretes(40, ages=(28,)).to_frame().rename(columns={"Slag (kg/m3)": "Zq (kg/m3)"})
    table.to_csv(tmp_path / "lab.csv", index=False)
    (tmp_path / "recipe.yaml").write_text("data: {files: [lab.csv]}")
    with serving(tmp_path, POZZOLAN_APP_PASSWORD="open sesame") as address:
        assert requests.get(f"{address}/config").status_code == 401
        page.goto(address)
        page.get_by_label("username").fill("pozzolan")
        page.get_by_label("password").fill("open sesame")
        page.get_by_role("button", name="Login").click()
        expect(page.get_by_role("tab", name="Train")).to_have_attribute("aria-selected", "true")
        reading = page.locator("#reading")
        page.locator("#training-file input[type=file]").set_input_files(tmp_path / "recipe.yaml")
        expect(reading).to_contain_text("Upload the table itself")

        page.locator("#training-file").get_by_label("Clear").click()
        page.locator("#training-file input[type=file]").set_input_files(tmp_path / "lab.csv")
        expect(reading).to_contain_text("40 rows with a target")
        for target in ("Water", "Strength"):
            choose(page, "Column to predict (--target)", target)
            expect(reading.get_by_role("row", name="TO PREDICT")).to_contain_text(target)
        choose(page, "Correct a column", "Zq")
        choose(page, "It is (--role)", "slag")
        page.get_by_role("button", name="Apply").click()
        expect(reading.get_by_role("row", name="Zq")).to_contain_text("slag")

        page.get_by_label("Seconds to search").fill("3")
        page.get_by_role("button", name="Train the model").click()
        expect(page.locator(".progress-level-inner")).to_contain_text(re.compile(r"\w+.*%"))
        expect(page.locator("#trained")).to_contain_text("Registered lab version 1", timeout=300_000)
        with page.expect_popup() as report:
            page.get_by_role("link", name="Open the report").click()
        expect(report.value.locator("h1")).to_contain_text("lab, version 1")
        page.get_by_role("tab", name="Predict").click()
        expect(page.locator("#answer")).to_contain_text("90% interval")
    assert pozzolan.load("lab", tmp_path).schema.inputs[1].role == "slag"


def test_a_ratio_is_worked_out_from_the_typed_masses():
    from pozzolan.app.predict_tab import answer

    table = concretes().to_frame()
    y = table.pop(SCHEMA.target.name)
    table["w/c"] = (table["Water (kg/m3)"] / table["Cement (kg/m3)"]).round(2)
    model = pozzolan.PozzolanRegressor(families=["linear"], trials=1).fit(table, y).model_
    stale = answer(model, [*table.iloc[0, :-1], 0.9])
    assert stale == answer(model, list(table.iloc[0])) and "Do not rely" not in stale
