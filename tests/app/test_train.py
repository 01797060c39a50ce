"""The Train and Report tabs, in Chromium."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import pozzolan
from tests.app.conftest import NASTY
from tests.app.steps import choose, expect, fill, on_a_phone, open_tab, press, saved, unfold, upload, visit
from tests.simulated import concretes


def shown(panel, label):
    return panel.get_by_label(label, exact=True).locator("option:checked")


@pytest.fixture
def panel(page, address):
    return visit(page, address, "Train")


def test_a_sheet_is_chosen_from_a_list_and_not_kept_for_the_next_file(panel, tmp_path):
    for name in ("first.xlsx", "second.xlsx"):
        with pd.ExcelWriter(tmp_path / name) as book:
            for title, mixes in (("Spring", 20), ("Autumn", 30)):
                concretes(mixes, (28,)).to_frame().to_excel(book, sheet_name=title, index=False)
    upload(panel, tmp_path / "first.xlsx")
    expect(panel.locator("#reading")).to_contain_text("Choose one with “Sheet”.")
    choose(panel, "Sheet", "Autumn")
    expect(panel.locator("#reading")).to_contain_text("30 rows with a target")
    upload(panel, tmp_path / "second.xlsx")
    expect(panel.locator("#reading")).to_contain_text("several sheets")
    expect(panel.get_by_label("Name of the model")).to_have_value("second")


def test_a_correction_changes_its_own_column_alone(panel, tmp_path):
    table = concretes(30).to_frame().rename(columns={"Slag (kg/m3)": NASTY, "Sand (kg/m3)": "Sand"})
    table.to_csv(tmp_path / "lab.csv", index=False)
    upload(panel, tmp_path / "lab.csv")
    choose(panel, f"{NASTY}: read as", "Leave out")
    choose(panel, "Sand: unit", "lb/yd³")
    expect(shown(panel, "Sand: read as")).to_have_text("Fine aggregate")
    expect(panel.get_by_role("row", name="left out on request")).to_have_count(1)
    expect(shown(panel, "Sand: unit")).to_have_text("lb/yd³")
    on_a_phone(panel.page)


def test_a_marked_column_joins_the_results_that_are_not_left_out(panel, tmp_path):
    table = concretes(30, (28,)).to_frame().drop(columns="Age (days)")
    late = table.pop("Strength (MPa)")
    table["fc 7d (MPa)"], table["fc 28d (MPa)"] = (0.7 * late).round(1), late
    table["Slump (mm)"] = 2 * table["Water (kg/m3)"] - 200 + table["Gravel (kg/m3)"] % 10
    table.to_csv(tmp_path / "lab.csv", index=False)
    upload(panel, tmp_path / "lab.csv")
    choose(panel, "Slump (mm): read as", "To predict")
    expect(shown(panel, "fc 7d (MPa): read as")).to_have_text("One of the results to predict")
    choose(panel, "fc 7d (MPa): read as", "Leave out")
    expect(panel.locator("#reading b")).to_have_text("fc 28d (MPa) and Slump (mm)")
    choose(panel, "fc 28d (MPa): read as", "Leave out")
    expect(panel.locator("#reading b")).to_have_text("Slump (mm)")


def test_a_doubt_is_a_question_on_top_with_its_answer(panel, tmp_path):
    table = concretes(30).to_frame()
    table["zq"] = (table["Strength (MPa)"] * 1.3 + np.random.default_rng(0).normal(0, 0.3, 90)).round(2)
    table.to_csv(tmp_path / "lab.csv", index=False)
    upload(panel, tmp_path / "lab.csv")
    expect(panel.locator("#reading > :first-child")).to_contain_text("Is 'zq' known before")
    expect(panel).not_to_contain_text("--")
    press(panel, "An input")
    expect(shown(panel, "zq: read as")).to_have_text("An input")
    expect(panel.locator("#reading .caution")).to_have_count(0)


def test_a_recipe_is_not_read(panel, tmp_path):
    (tmp_path / "recipe.yaml").write_text("data: {files: [mixes.csv]}")
    upload(panel, tmp_path / "recipe.yaml")
    press(panel, "Train the model")
    expect(panel.locator("#training")).to_contain_text("Choose the spreadsheet itself")


def test_the_empty_app_offers_a_table_and_a_training_can_be_stopped(page, serving, tmp_path):
    with serving(tmp_path) as address:
        page.goto(address)
        panel = page.get_by_role("tabpanel", name="Train")
        expect(panel).to_contain_text("A sheet has a header row")
        press(panel, "Try the UCI table")
        expect(panel.locator("#reading")).to_contain_text("1,030 rows")
        press(panel, "Train the model")
        panel.get_by_role("button", name="Stop").click()
        expect(panel.locator("#training")).to_contain_text("Stopped.")


def test_what_is_shown_is_trained_through_a_reload_and_its_report_outlasts_the_app(page, serving, tmp_path):
    table = concretes(8, (28,)).to_frame().rename(columns={"Slag (kg/m3)": "Zq (kg/m3)"})
    with pd.ExcelWriter(tmp_path / "lab.xlsx") as book:
        concretes(40).to_frame().to_excel(book, sheet_name="Old", index=False)
        pd.concat([table, table.head(2)]).to_excel(book, sheet_name="New", index=False)
    with serving(tmp_path) as address:
        upload(panel := visit(page, address, "Train"), tmp_path / "lab.xlsx")
        choose(panel, "Sheet", "New")
        choose(panel, "Zq (kg/m3): read as", "Slag")
        panel.locator(".flagged", has_text="repeats an earlier").get_by_role("checkbox").check()
        unfold(panel, "Search and testing")
        fill(panel, {"Seconds to search": "1,5"})
        press(panel, "Train the model")
        expect(panel.locator("progress")).to_be_in_viewport()
        page.reload()
        expect(panel.locator("#training")).to_contain_text("Training lab on lab.xlsx.")
        expect(panel.locator("#training")).to_contain_text(re.compile(r"On 8 mixes that it had never seen"))
        expect(page.locator("#model option:checked")).to_have_text("lab version 1 (Staging)")
        upload(panel, tmp_path / "lab.xlsx")
        expect(panel.locator("#training")).to_contain_text("It made lab version 1")
        expect(panel.locator("#training")).not_to_contain_text("On 8 mixes")
    model = pozzolan.load("lab", tmp_path)
    assert (len(model.data), model.schema.inputs[1].role) == (8, "slag")

    for _ in ("drawn", "fetched"):
        with serving(tmp_path) as address:
            page.goto(f"{address}/#report")
            with page.expect_popup() as report:
                page.get_by_role("link", name="Open the report").click()
            expect(report.value.locator("h1")).to_contain_text("lab, version 1")
            with zipfile.ZipFile(saved(page.locator("#report-tab"), "all else")) as files:
                assert {"report.docx", "report.tex", "report.xlsx"} < set(files.namelist())


def test_the_opening_warns_of_a_guess_and_an_equation_is_fitted(page, address):
    panel = visit(page, address, "Report", "coin/1")
    expect(panel.locator("#opening .caution")).to_contain_text("Do not rely on it")
    page.get_by_label("Model", exact=True).select_option("strength/1")
    press(open_tab(page, "Report"), "Fit an equation")
    expect(panel.locator("#equation")).to_contain_text("Equation, held-out rows")
    assert zipfile.is_zipfile(saved(panel, "equation as Excel"))
