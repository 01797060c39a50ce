"""One workspace, made by `pozzolan init` from a built wheel, through its life with DVC and MLflow."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import requests
import yaml
from mlflow import MlflowClient

from tests.end_to_end.shell import CHECKOUT, serving, shell

FAMILIES = {"gaussian_process", "xgboost", "xgboost_pareto", "linear"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment in which the wheel's files come before the checkout's."""
    folder = tmp_path_factory.mktemp("wheel")
    shell(f"python -m build --wheel --no-isolation --outdir {folder}", CHECKOUT)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return {"PYTHONPATH": str(folder / "site")}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, installed):
    folder = tmp_path_factory.mktemp("lab") / "workspace"
    shell(f"pozzolan init {folder}", folder.parent, installed)
    edit(folder / "params.yaml", "search", trials=2)
    edit(folder / "params.yaml", "synthesis", rows=50)
    edit(folder / "params.yaml", "explain", rows=20)
    edit(folder / "pipelines/hpc.yaml", "search", families=sorted(FAMILIES - {"xgboost_pareto"}))
    (folder / "data").mkdir()
    (folder / "data/mine.csv").write_text("my own file")
    shell("git -c user.name=Test -c user.email=test@localhost commit -am Smaller", folder)
    shell("dvc repro", folder, installed)
    return folder


def edit(path, section, **values):
    content = yaml.safe_load(path.read_text())
    content.setdefault(section, {}).update(values)
    path.write_text(yaml.safe_dump(content))


def stages_run(command, workspace):
    return re.findall(r"Running stage '(\w+)", shell(command, workspace))


def store(workspace):
    return MlflowClient(*[f"sqlite:///{workspace}/mlflow.db"] * 2)


def test_a_second_run_does_nothing(workspace):
    assert stages_run("dvc repro", workspace) == ["prepare"]


def test_dvc_shows_metrics_and_plots(workspace):
    metrics = json.loads(shell("dvc metrics show --json", workspace))[""]["data"]
    assert 3 < metrics["results/hpc/evaluate/metrics.json"]["data"]["test_rmse"] < 7
    shell("dvc plots show", workspace)
    assert "predicted" in (workspace / "dvc_plots/index.html").read_text()


def test_every_trial_is_a_run_under_its_study_and_every_family_has_its_model_and_shap(workspace):
    client = store(workspace)
    experiment = client.get_experiment_by_name("hpc").experiment_id
    runs = {run.info.run_id: run for run in client.search_runs([experiment])}
    levels = {
        level: [r for r in runs.values() if r.data.tags["level"] == level] for level in ("trial", "study")
    }
    (parent,) = (run for run in runs.values() if run.data.tags["level"] == "search")
    assert len(levels["trial"]) == 2 * len(FAMILIES)
    for trial in levels["trial"]:
        study = runs[trial.data.tags["mlflow.parentRunId"]]
        assert study.data.tags["mlflow.parentRunId"] == parent.info.run_id
        assert study.data.params["family"] == trial.data.params["family"]
        folds = len(client.get_metric_history(trial.info.run_id, "fold_rmse"))
        assert trial.data.tags["state"] == ("complete" if folds == 5 else "pruned") and folds
    for run in runs.values():
        assert run.info.status == "FINISHED"
        assert {"cv_rmse", "cv_r2"} <= set(run.data.metrics) or run.data.tags["state"] == "pruned"
        assert (run.data.tags["seed"], run.data.tags["protocol"]) == ("0", "unseen_mix")
        assert re.fullmatch("[0-9a-f]{40}", run.data.tags["git_commit"]) and run.data.tags["data_hash"]

    def files(run, folder):
        return {Path(each.path).name for each in client.list_artifacts(run.info.run_id, folder)}

    for run in (parent, *levels["study"]):
        assert files(run, "shap") == {"shap_bar.png", "shap_beeswarm.png", "shap_values.csv"}
    assert files(parent, "data/raw") == {"hpc.csv"}
    assert {"table.parquet", "schema.json", "folds.csv", "audit.json"} <= files(parent, "data")
    assert "xgboost_pareto_front.csv" in files(parent, "search")
    assert len(parent.inputs.dataset_inputs) == 1 + 7
    assert {model.name for model in client.search_logged_models([experiment])} == FAMILIES | {"model"}


def test_a_moved_workspace_serves_what_it_predicts_where_pozzolan_is_not_installed(workspace, tmp_path):
    shutil.copytree(workspace, tmp_path / "before")
    shell("pozzolan compare", tmp_path / "before")
    moved = (tmp_path / "before").rename(tmp_path / "after the move")
    mixes = pd.read_csv(moved / "data/hpc.csv").iloc[::200, :-1].astype(int)
    mixes.to_csv(moved / "new.csv", index=False)
    expected = pd.read_csv(io.StringIO(shell("pozzolan predict hpc new.csv", moved)), keep_default_na=False)
    expected = expected[["prediction", "lower", "upper", "warning"]]

    # The libraries, but not the .pth file that points at the checkout.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    libraries = Path(pd.__file__).parent.parent
    (next((tmp_path / "bare/lib").glob("*/site-packages")) / "libraries.pth").write_text(str(libraries))
    bare = {"PATH": f"{tmp_path}/bare/bin:/usr/bin:/bin", "PYTHONPATH": ""}
    (tmp_path / "bare/bin/uvicorn").write_text('#!/bin/sh\nexec python -m uvicorn "$@"\n')
    (tmp_path / "bare/bin/uvicorn").chmod(0o755)
    assert "No module named" in shell("python -c 'import pozzolan.models' 2>&1 || true", moved, bare)

    for uri in ("models:/hpc/Production", "models:/hpc@champion"):
        command = f"python -m mlflow models serve -m {uri} --env-manager local --port {{port}}"
        with serving(command, moved, bare) as address:
            for request in (
                {"json": {"dataframe_records": mixes.to_dict("records")}},
                {"data": mixes.to_csv(index=False), "headers": {"Content-Type": "text/csv"}},
            ):
                answer = requests.post(f"{address}/invocations", **request).json()["predictions"]
                pd.testing.assert_frame_equal(pd.DataFrame(answer), expected, check_dtype=False, atol=0.005)


def test_a_change_reruns_only_the_stages_that_read_it(workspace):
    edit(workspace / "pipelines/hpc.yaml", "explain", families="winner")
    assert stages_run("dvc repro register", workspace) == ["prepare", "explain", "register"]
    ran = stages_run("dvc exp run -S intervals.confidence_level=0.8 evaluate", workspace)
    assert ran == ["prepare", "evaluate"]


def test_a_deleted_store_fills_again_under_mlflow_run_and_no_file_of_the_user_is_lost(workspace):
    for path in workspace.glob("mlflow.db*"):
        path.unlink()
    shutil.rmtree(workspace / "mlruns")
    (workspace / "data/later.csv").write_text("another")
    ran = stages_run("mlflow run . --env-manager local", workspace)
    assert "register" in ran and not {"synthesize", "tune"} & set(ran)
    assert store(workspace).get_model_version_by_alias("hpc", "champion").current_stage == "Production"
    assert sorted(path.name for path in workspace.glob("data/*")) == ["hpc.csv", "later.csv", "mine.csv"]


def test_init_overwrites_nothing(workspace):
    assert "already has" in shell("pozzolan init . 2>&1 || true", workspace)
