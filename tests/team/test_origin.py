"""What `pozzolan provenance` says to run gives the same model again."""

import json
import shlex
from pathlib import Path

import pytest

import pozzolan as api
from tests.cli.conftest import pozzolan  # noqa: F401
from tests.faults.kills import TABLE


@pytest.fixture
def made_again(pozzolan, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)

    def follow(table):
        first, answers = json.loads(pozzolan("provenance", "m", "--json").out), api.load("m").predict(table)
        for program, *words in map(shlex.split, first["commands"]):
            if program == "cd":
                monkeypatch.chdir(*words)
            else:
                pozzolan(*words)
        second = json.loads(pozzolan("provenance", "m", "--json").out)
        assert Path("mlflow.db").resolve() != tmp_path / "mlflow.db"
        assert (second["data_hash"], second["seed"]) == (first["data_hash"], first["seed"])
        assert api.load("m").predict(table).equals(answers)

    return follow


def test_from_two_files_of_one_name_that_are_gone(made_again, pozzolan):  # noqa: F811
    files = [Path("a/m.csv"), Path("b/m.csv")]
    for path, rows in zip(files, (TABLE[:100], TABLE[100:]), strict=True):
        path.parent.mkdir()
        rows.to_csv(path, index=False)
    api.train(files, families=["xgboost"], trials=2, seed=7, ignore=["Sand (kg/m3)"], jobs=1)
    for path in files:
        path.unlink()
    shown = pozzolan("provenance", "m/1").out
    assert "Seed       7" in shown and api.load("m").data.digest in shown and "- Sand (kg/m3)" in shown
    assert "exists already" in pozzolan("provenance", "m", "--restore", "a", code=2).err
    made_again(TABLE)


def test_from_a_data_frame_searched_on_a_budget(made_again, pozzolan, tmp_path):  # noqa: F811
    table = TABLE.assign(Plant=[1, "north", None, 2.5] * 55)
    api.train(table, name="m", families=["linear", "xgboost"], budget=2, categories=["Plant"], jobs=1)
    made_again(table)
    next(Path("mlruns").rglob("raw/*")).write_text("changed")
    assert "gone or changed" in pozzolan("provenance", "m", "--restore", "again", code=2).err
