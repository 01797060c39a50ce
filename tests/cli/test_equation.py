"""`pozzolan equation`, on the versions that 0.1.0 stored."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import pozzolan as api
from pozzolan.api.compare import compare
from pozzolan.tracking.workspace import Workspace


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored" / "format-1.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def test_it_is_tested_on_the_models_own_rows(pozzolan):
    printed = json.loads(pozzolan("equation", "strength", "--json", "-o", "e.xlsx", "-o", "e.tex").out)
    evaluation = compare(Workspace(), "strength").evaluation
    assert [row["measured"] for row in printed["held_out"]] == list(evaluation.held_out.measured)
    assert printed["model_test"]["rmse"] == pytest.approx(evaluation.test["rmse"])
    assert printed["test"]["rmse"] < 1.5 * evaluation.test["rmse"]
    assert "Cement (kg/m³), from" in printed["text"]
    assert printed["latex"] in Path("e.tex").read_text("utf-8") and Path("e.xlsx").exists()


def test_python_gives_the_same_and_converts_units(pozzolan):
    found = api.equation("strength", terms=4)
    assert pozzolan("equation", "strength", "--terms", 4).out == f"{found}\n"
    assert found.to_dict()["terms"] <= 4
    mixes = api.load("strength").data.to_frame().head()
    in_weeks = mixes.assign(**{"Age (weeks)": mixes["Age (days)"] / 7}).drop(columns="Age (days)")
    pd.testing.assert_frame_equal(found.predict(in_weeks), found.predict(mixes))
    assert found.predict(mixes)["prediction"].to_numpy() == pytest.approx(mixes.iloc[:, -1], rel=0.3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["grade"], "predicts classes of 'Grade'"),
        (["strength", "--terms", 1], "2 to 30 terms"),
        (["strength", "--target", "Slump"], "does not predict 'Slump'"),
        (["strength", "-o", "e.csv"], "e.csv is none of these"),
        (["strength", "-o", "mine.txt"], "--force"),
    ],
)
def test_refusals(pozzolan, words, message):
    Path("mine.txt").write_text("notes")
    assert message in pozzolan("equation", *words, code=2).err
