"""Whole reports, as files, in MLflow and in a browser."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from PIL import Image

from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.outputs import write_output
from pozzolan.pipeline.report import report
from pozzolan.report.page import SECTIONS, write_report
from pozzolan.tracking.registry import Registry
from tests.formats.programs import compiled, text_of, through_libreoffice

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def page(trained):
    """By the command, into a folder with a stale figure and a file of the user's."""
    root = trained("grade").root
    files = root / "reports" / "grade" / "report_files"
    files.mkdir(parents=True)
    write_output(files / "stale.png", b"earlier")
    (files / "annotated.jpg").write_bytes(b"mine")
    (files.parent / "notes.txt").touch()
    command = [sys.executable, "-m", "pozzolan", "report", "grade"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    assert done.stdout.strip() == str(files.parent / "report.html")
    return files.parent / "report.html"


def test_the_files_replace_only_an_earlier_reports_and_are_logged(page, trained):
    files, workspace = page.parent / "report_files", trained("grade")
    assert (page.parent / "notes.txt").exists() and not (files / "stale.png").exists()
    assert (files / "annotated.jpg").read_bytes() == b"mine"
    assert {path.stem for path in files.glob("*.png")} == {path.stem for path in files.glob("*.svg")}
    assert Image.open(files / "confusion.png").info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert pd.read_csv(files / "confusion.csv").iloc[:, 1:].to_numpy().sum() == 60
    assert pd.read_csv(files / "statistics.csv")["Column"][5].startswith("'=<img")
    run = Registry(workspace).find("grade").run_id
    logged = workspace.client.list_artifacts(run, "report/version-1/report_files")
    assert {each.path.split("/")[-1] for each in logged} == {path.name for path in files.iterdir()} - {
        "annotated.jpg"
    }


def test_the_report_opens_in_word_and_compiles_with_its_figures_and_markup_stays_text(page, tmp_path):
    copy = shutil.copytree(page.parent, tmp_path / "copy")
    figures = len(list(copy.glob("*/*.pdf")))
    for pdf in (through_libreoffice(copy / "report.docx", "pdf"), compiled(copy / "report.tex")):
        text = text_of(pdf)
        assert f"Figure {figures}" in text and "onerror=alert(1)>" in text and "Methods" in text
    assert "Predicted" in text_of(copy / "report_files" / "confusion.pdf")
    assert len(pd.read_excel(copy / "report.xlsx", None)) == 1 + len(list(copy.glob("*/*.csv")))


def test_in_a_browser_the_page_stands_alone_and_markup_stays_text(page, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    alone, asked = shutil.copyfile(page, tmp_path / "alone.html"), []
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto(alone.as_uri())
        widths = tab.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list(page.parent.glob("*/*.svg"))) > 15 and min(widths) > 300
        assert "<img src=x onerror=alert(1)>" in tab.inner_text("#summary")
        assert tab.locator("h2").first.inner_text() == "How far off is it on a new mix?"
        tab.set_viewport_size({"width": 390, "height": 800})
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert [url for url in asked if not url.startswith("data:")] == [alone.as_uri()]


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(("name", "figures"), [("strength", 25), ("bare", 18)])
def test_every_figure_of_a_number_is_drawn_without_a_warning(evidence, name, figures, tmp_path):
    html = write_report(
        [evidence(name)], tmp_path, lambda done: None, ThreadPoolExecutor(1).submit
    ).read_text(encoding="utf-8")
    assert html.count("<img") == len(list(tmp_path.glob("*/*.png"))) >= figures


def test_each_target_has_its_own_summary_sections_and_files(evidence, tmp_path, monkeypatch):
    monkeypatch.setattr("pozzolan.report.page.SECTIONS", {"Search": SECTIONS["Search"]})
    targets = [evidence("bare"), evidence("grade")]
    page = write_report(targets, tmp_path, lambda done: None, ThreadPoolExecutor(1).submit)
    html = page.read_text(encoding="utf-8")
    assert html.count(": How far off") == html.count(": Search</h2>") == html.count('class="methods"') == 2
    assert {"leaderboard.csv", "target2_leaderboard.csv"} <= {path.name for path in tmp_path.glob("*/*")}


def test_a_file_is_no_folder_and_an_unknown_model_leaves_nothing(trained, tmp_path):
    workspace = trained("bare")
    (tmp_path / "taken").touch()
    with pytest.raises(PozzolanError, match="needs a folder"):
        report("bare", workspace, tmp_path / "taken", Listener())
    with pytest.raises(PozzolanError, match="no model named 'other'"):
        report("other", workspace, tmp_path / "new", Listener())
    assert not (tmp_path / "new").exists()
