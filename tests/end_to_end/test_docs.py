"""The README's and the manual's own commands, run word for word on simulated mixes and the UCI table."""

import json
import re
from contextlib import chdir

import pytest

from tests.end_to_end.shell import CHECKOUT, serving, shell
from tests.simulated import concretes

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL)


def readme_block(word):
    (block,) = (each for each in blocks("README.md", "sh") if word in each)
    return block


@pytest.fixture
def folder(tmp_path):
    concretes(100, (7, 28)).to_frame().to_excel(tmp_path / "mixes.xlsx", index=False)
    concretes(4, seed=1).to_frame().to_excel(tmp_path / "new.xlsx", index=False)
    return tmp_path


def test_the_readmes_server_answers_its_curl_with_a_strength(folder):
    shell("pozzolan data fetch hpc && pozzolan train data/hpc.csv --trials 1 && pozzolan promote hpc", folder)
    serve = readme_block("mlflow models serve").splitlines()[-1]
    with serving(serve.replace("5001", "{port}"), folder) as address:
        answer = shell(readme_block("curl").replace("http://127.0.0.1:5001", address), folder)
    (strength,) = json.loads(answer)["predictions"]
    assert 20 < strength["lower"] < strength["prediction"] < strength["upper"] < 60
    assert not strength["warning"]


def test_the_readmes_commands_for_your_own_file(folder):
    lines = [line for line in readme_block("mixes.xlsx").splitlines() if re.match("pozzolan (?!app)", line)]
    assert "is now in Production" in shell("\n".join(["set -e", *lines]), folder)
    assert (folder / "reports/mixes/report.html").exists()


def test_the_papers_commands_with_a_smaller_search(tmp_path, mirror):
    commands = "".join(blocks("docs/writing-a-paper.md", "sh"))
    commands = re.sub("(pozzolan train .*)", r"\1 --trials 1 --families linear,knn --jobs 1", commands)
    relabel = "sed -i.old 's/Largest aggregate/Top size/' pipelines/fibre.yaml\npozzolan report"
    shell(f"set -e\n{commands.replace('pozzolan report', relabel)}", tmp_path)
    page = (tmp_path / "paper/reports/fibre/report.html").read_text(encoding="utf-8")
    titles = re.findall(r"[|,] \*(.+?)\*", (CHECKOUT / "docs/writing-a-paper.md").read_text())
    assert len(titles) > 5 and not [title for title in titles if title not in page]
    assert "Top size" in page and "smax" not in page and "Bolomey" in page


def test_the_manuals_python(folder):
    names = {}
    with chdir(folder):
        exec("\n".join(blocks("docs/commands.md", "python")), names)
    assert names["trained"].test["r2"] > 0.9
    assert names["study"].best_value < 0.01


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
