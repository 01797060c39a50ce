import io

import pandas as pd
import pytest
from typer.testing import CliRunner

import pozzolan
from pozzolan.api.design import EXPERIMENT
from pozzolan.cli import app
from pozzolan.tracking.runs import Run
from pozzolan.tracking.workspace import Workspace
from tests.simulated import concretes


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("design"), concretes().to_frame()
    slumps = table[table["Age (days)"] == 28].iloc[:, :5]
    slumps["Slump (mm)"] = 3 * (slumps["Water (kg/m3)"] - 140) + slumps.index % 7
    quick = {"trials": 1, "jobs": 1, "families": ["linear"], "workspace": folder}
    pozzolan.train(table, name="strength", **quick)
    pozzolan.train(slumps, name="slump", target="Slump", **quick)
    return folder


@pytest.fixture
def run(workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_the_csv_goes_through_predict_unchanged(run, workspace):
    (workspace / "own.yaml").write_text(run("materials").stdout)
    designed = run("design strength --strength 40 --age 28 --batch 30 --materials own.yaml -o mixes.csv")
    assert "Nearest tested" in designed.stdout and "To weigh out for 30 litres" in designed.stdout
    assert "Workability was not checked" in designed.stderr
    again = pd.read_csv(io.StringIO(run("predict strength mixes.csv").stdout))
    for name in ("prediction", "lower", "upper"):
        assert again[name].tolist() == pytest.approx(again[f"{name} (given)"].tolist(), rel=1e-9)
    assert again["warning"].isna().all()
    assert again["batch Cement (kg)"].tolist() == pytest.approx((0.03 * again["Cement (kg/m3)"]).tolist())


def test_a_second_model_constrains_the_mixes_and_the_run_is_logged(run, workspace):
    designed = run("design strength --strength 35 --require slump=100:130 --count 5")
    mixes = pd.read_csv(io.StringIO(designed.stdout))
    assert len(mixes) == 5 and mixes["Water (kg/m3)"].between(170, 185).all()
    assert mixes["lower_slump"].min() >= 100 and mixes["upper_slump"].max() <= 130
    assert (
        "Nearest tested" in designed.stderr
        and "Workability rests on the 90% interval of slump" in designed.stderr
    )

    store = Workspace(workspace)
    logged = store.client.search_runs([store.experiment(EXPERIMENT)])[0]
    assert logged.data.metrics["least_co2"] == pytest.approx(mixes["co2"][0], abs=0.01)
    files = {each.path for each in store.client.list_artifacts(logged.info.run_id, "design")}
    assert files == {"design/front.png", "design/mixes.csv", "design/notes.txt"}


def test_a_second_model_that_blocks_the_request_is_named(run):
    with pytest.raises(pozzolan.PozzolanError, match="by slump, must be at least 400"):
        run("design strength --strength 25 --require slump=400:")


def test_a_range_narrower_than_the_second_models_interval_is_refused(run):
    with pytest.raises(pozzolan.PozzolanError, match="slump is too uncertain"):
        run("design strength --strength 35 --require slump=110:111")


def test_repeated_limits_all_hold_and_the_answer_comes_before_the_notes(run, workspace):
    today = "--current cement=400 --current water=180 --current sand=780 --current gravel=1000"
    limits = "--bound cement=300: --bound cement=:350 --wb 0.4: --wb :0.5"
    designed = run(f"design strength --strength 35 {limits} {today} --batch-sheet sheet.html")
    mixes = pd.read_csv(io.StringIO(designed.stdout))
    assert mixes["Cement (kg/m3)"].between(300, 350).all() and mixes["mix_wb"].between(0.4, 0.5).all()
    assert "Cement (kg/m3) 300 to 350; w/b 0.4 to 0.5" in mixes["request"][0]
    assert designed.stderr.strip().startswith(f"Request: {mixes['request'][0]}")
    assert designed.stderr.index("CO₂e saved") < designed.stderr.index("Materials (")
    assert (workspace / "sheet.html").read_text(encoding="utf-8").count("trial batch of 20 litres") == len(
        mixes
    )


def test_a_users_own_page_is_not_replaced_by_a_batch_sheet(run, workspace):
    (workspace / "mine.html").write_text("Mine")
    with pytest.raises(pozzolan.PozzolanError, match="--force"):
        run("design strength --strength 35 --batch-sheet mine.html")


def test_a_store_that_cannot_be_written_does_not_lose_the_answer(run, monkeypatch):
    def refuse(*arguments):
        raise PermissionError("store.lock is read-only")

    monkeypatch.setattr(Run, "start", refuse)
    designed = run("design strength --strength 35 --count 2")
    assert len(pd.read_csv(io.StringIO(designed.stdout))) == 2 and "is not logged" in designed.stderr
