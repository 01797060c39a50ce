"""The stages as DVC calls them, in this process. tests/end_to_end/test_registry.py has DVC itself."""

import json
import shutil
from pathlib import Path

import pytest

from pozzolan.api.pipeline import run_stage
from pozzolan.api.promote import promote
from pozzolan.errors import PozzolanError
from pozzolan.tracking import ui
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.runs import find_runs
from pozzolan.tracking.workspace import Workspace
from tests.cli.conftest import pozzolan  # noqa: F401
from tests.faults.kills import TABLE, Quiet, query
from tests.faults.training import train

RECIPE = """
data: {files: [data/m.csv]}
search: {families: [linear], trials: 1}
explain: {rows: 5}
registry: {promote: true}
"""
PROMOTED = {"registry": {"promote": True}}


def run(*stages):
    for stage in stages:
        run_stage(stage, "m", Quiet())


def stages():
    return {each.number: each.stage for each in Registry(Workspace()).versions("m")}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("original"))
        for folder in ("data", "pipelines"):
            Path(folder).mkdir()
        TABLE.to_csv("data/m.csv", index=False)
        Path("pipelines/m.yaml").write_text(RECIPE)
        run("compile", "synthesize", "tune", "evaluate", "explain", "register")
        return Path.cwd()


@pytest.fixture(autouse=True)
def folder(original, tmp_path, monkeypatch):
    """A workspace whose pipeline has put version 1 in Production."""
    monkeypatch.chdir(copy := shutil.copytree(original, tmp_path / "copy"))
    return copy


def test_a_recipe_replaces_production_only_with_a_version_that_is_no_worse(folder):
    assert train(folder, search={"families": ["knn"], "trials": 1}, **PROMOTED).stage == "Staging"
    assert train(folder, search={"trials": 1}, **PROMOTED).stage == "Production"


def test_running_the_stage_again_does_not_undo_a_promotion(folder):
    train(folder, search={"families": ["knn"], "trials": 1})
    promote("m", force=True)
    run("register")
    assert stages() == {1: "Archived", 2: "Production"}


def test_an_experiment_takes_no_stage_and_is_not_served(folder, monkeypatch):
    promote("m", stage="Staging")
    monkeypatch.setenv("DVC_EXP_NAME", "tiny-test")
    train(folder, **PROMOTED)
    assert stages() == {1: "Staging", 2: "None"}
    assert Registry(Workspace()).find("m").number == 1
    with pytest.raises(PozzolanError, match="from a DVC experiment"):
        promote("m")
    assert promote("m/2").number == 2


def test_another_target_is_refused_before_the_search(folder):
    trials = query(folder / "optuna.db", "SELECT count(*) FROM trials")
    slumps = TABLE.rename(columns={"Strength (MPa)": "Slump (mm)"})
    slumps.to_csv("data/m.csv", index=False)
    run("compile")
    with pytest.raises(PozzolanError, match=r"predicts Strength \(MPa\), .* Slump \(mm\)"):
        run("tune")
    assert query(folder / "optuna.db", "SELECT count(*) FROM trials") == trials


def test_another_header_and_unit_is_the_next_version(folder, pozzolan):  # noqa: F811
    table = TABLE.rename(columns={"Strength (MPa)": "fc (psi)"})
    table["fc (psi)"] = (table["fc (psi)"] * 145.038).round()
    assert train(folder, table).version == 2
    assert "predicts fc (psi)" in pozzolan("compare", "m").out
    assert promote("m").stage == "Production"


@pytest.mark.parametrize("deleted", ["experiment", "run"])
def test_what_was_deleted_in_mlflow_is_restored(deleted):
    client = Workspace().client
    search = client.get_run(Registry(Workspace()).find("m").run_id).info
    getattr(client, f"delete_{deleted}")(getattr(search, f"{deleted}_id"))
    run("register")
    assert client.get_run(search.run_id).info.lifecycle_stage == "active" and stages() == {1: "Production"}


def test_pulled_results_are_logged_once_and_registered_with_no_search(folder):
    for path in (*folder.glob("mlflow.db*"), *folder.glob("optuna.db*")):
        path.unlink()
    shutil.rmtree("mlruns")
    with pytest.raises(PozzolanError, match="Run `dvc repro`"):
        promote("m")
    run("register", "explain", "register")
    workspace = Workspace()
    runs = list(find_runs(workspace.client, workspace.experiment("m"), ""))
    assert sorted(each.data.tags["level"] for each in runs) == ["search", "study", "trial"]
    assert stages() == {1: "Production"} and not Path("optuna.db").exists()


def test_the_uis_first_page_shows_the_versions_by_name_with_their_errors(original):
    workspace = Workspace(original)
    run = workspace.client.get_run(Registry(workspace).find("m").run_id)
    page = ui.first_page(workspace, None)
    assert f"experiments/{run.info.experiment_id}/runs?" in page and page.endswith(f"ShareKey={ui.VIEW}")
    view = json.loads(workspace.client.get_experiment(run.info.experiment_id).tags[ui.VIEW_TAG])
    assert run.info.run_name == "v1 m" and "metrics.`test_rmse`" in view["selectedColumns"]
    assert "test_rmse" in run.data.metrics
