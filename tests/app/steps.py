"""What a user does on the page."""

import pandas as pd
import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    panel = page.get_by_role("tabpanel", name=title)
    expect(panel).to_be_visible()
    return settled(panel)


def visit(page, address, title, model=None):
    page.goto(address)
    if model:
        choose_model(page, model)
    return open_tab(page, title)


def choose_model(page, reference):
    page.get_by_label("Model", exact=True).select_option(reference)


def settled(panel):
    expect(panel.locator("[aria-busy=true]")).to_have_count(0)
    return panel


def upload(panel, path):
    panel.locator("input[type=file]").first.set_input_files(path)
    expect(panel.locator("output").first).to_have_text(path.name)
    settled(panel)


def fill(panel, values):
    for label, value in values.items():
        panel.get_by_label(label, exact=True).fill(str(value))
    settled(panel)


def choose(panel, label, words):
    panel.get_by_label(label, exact=True).select_option(label=words)
    settled(panel)


def press(panel, words):
    panel.get_by_role("button", name=words, exact=True).click()
    settled(panel)


def unfold(panel, title):
    panel.locator("summary", has_text=title).click()


def saved(panel, words):
    with panel.page.expect_download() as download:
        panel.get_by_role("link", name=words).click()
    return download.value.path()


def downloaded(panel, words):
    return pd.read_csv(saved(panel, f"{words} as CSV"), keep_default_na=False)


def on_a_phone(page):
    """Makes the window 390 px wide, and checks that nothing sticks out and that no chart is shrunk."""
    page.set_viewport_size({"width": 390, "height": 700})
    for chart in page.locator("picture img:visible").all():
        expect(chart).to_have_js_property("naturalWidth", 340)
        assert chart.bounding_box()["width"] >= 340
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
