"""The File, Monitor and Versions tabs, in Chromium."""

import numpy as np
import pandas as pd
import pytest

import pozzolan
from pozzolan.api.promote import promote
from tests.app.conftest import NASTY, QUICK
from tests.app.steps import choose, downloaded, expect, on_a_phone, open_tab, press, upload, visit
from tests.plant import Plant
from tests.simulated import concretes


def test_a_file_is_matched_and_comes_back_with_predictions(page, address, workspace, tmp_path):
    mixes = concretes(4, seed=3).to_frame().assign(Name=["=1+1", NASTY, "c"] * 4)
    mixes.loc[5, "Cement (kg/m3)"] = 900
    with pd.ExcelWriter(
        tmp_path / "new.xlsx", engine_kwargs={"options": {"strings_to_formulas": False}}
    ) as book:
        concretes().to_frame().to_excel(book, sheet_name="Old", index=False)
        mixes.rename(columns={"Water (kg/m3)": "Zq"}).to_excel(book, sheet_name="New", index=False)
    upload(panel := visit(page, address, "File"), tmp_path / "new.xlsx")
    choose(panel, "Sheet", "New")
    expect(panel.locator("#predicted")).to_contain_text("has no column 'Water (kg/m3)'")
    expect(panel).not_to_contain_text("--")
    expect(panel.get_by_role("link", name="Download")).to_have_count(0)

    choose(panel, "Zq: read as", "Water (kg/m3)")
    expect(panel.locator("#predicted")).to_contain_text(NASTY)
    expect(panel.get_by_role("columnheader", name="Strength, predicted (MPa)")).to_be_visible()
    expect(
        panel.locator(".caution").get_by_role("row", name="outside the tested").locator("td").first
    ).to_have_text("7")
    returned, expected = downloaded(panel, "Download"), pozzolan.load("strength", workspace).predict(mixes)
    assert returned["prediction"].tolist() == pytest.approx(expected["prediction"].tolist(), abs=0.005)
    assert returned["Name"][0] == "'=1+1"
    on_a_phone(page)


def test_a_log_raises_an_alarm_and_versions_go_through_the_gates(page, serving, tmp_path):
    plant, quick = Plant(), QUICK | {"workspace": tmp_path, "name": "plant"}
    past = plant.log(120).drop(columns="Cast date")
    pd.concat([past, plant.log(60, -0.15, 120).drop(columns="Cast date")]).to_csv(
        tmp_path / "log.csv", index=False
    )
    pozzolan.train(past, **quick)
    shuffled = {name: np.random.default_rng(0).permutation(past[name]) for name in past if "strength" in name}
    pozzolan.train(past.assign(**shuffled), **quick)
    with serving(tmp_path) as address:
        panel = visit(page, address, "Versions")
        press(panel.get_by_role("row").last, "Promote")
        expect(page.locator("#model option:checked")).to_have_text("plant version 1 (Production)")
        press(panel, "Promote")
        expect(panel.get_by_role("alert")).to_contain_text("plant version 2 (Staging) is not promoted: it ")
        expect(panel).not_to_contain_text("--")
        press(panel, "Promote it all the same")
        expect(panel).to_contain_text("Version 2 was promoted although")
        press(panel, "Roll back")
        expect(panel.get_by_role("status")).to_have_text("Version 1 is now in Production.")
        expect(page.locator("#model option:checked")).to_have_text("plant version 1 (Production)")

        for number in (2, 1):  # as from a terminal
            promote("plant", number, force=True, workspace=tmp_path)
            page.evaluate("dispatchEvent(new Event('focus'))")
            expect(panel.get_by_role("row", name="Production").get_by_role("rowheader")).to_have_text(
                str(number)
            )

        upload(panel := open_tab(page, "Monitor"), tmp_path / "log.csv")
        press(panel, "Check the log")
        expect(panel.locator(".headline")).to_have_text("Alarm")
        expect(page.frame_locator("iframe").locator(".verdict")).to_contain_text("strength has fallen")
        on_a_phone(page)
        assert page.frame_locator("iframe").locator("img").bounding_box()["width"] > 600
        panel.get_by_role("button", name="Remove").click()
        expect(panel.locator("#findings")).to_be_empty()
