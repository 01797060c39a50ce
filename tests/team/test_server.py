"""A real MLflow server on a real PostgreSQL, which also holds Optuna's studies. See .ci/postgres."""

import json
import os
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from types import SimpleNamespace

import optuna
import pytest
from sqlalchemy import create_engine, make_url

import pozzolan
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.tracking.moves import move
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace
from tests.cli.conftest import pozzolan as command  # noqa: F401
from tests.faults.training import train
from tests.simulated import concretes
from tests.team.servers import Server, free_port

SMALL = ("--families", "linear,xgboost", "--trials", "3", "--jobs", "1")
TABLE = concretes(110, (7, 28)).to_frame()


def administer(statement):
    engine = create_engine(os.environ["POZZOLAN_TEST_POSTGRES"], isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(statement)
    engine.dispose()


def new_database():
    name, url = f"test_{uuid.uuid4().hex}", make_url(os.environ["POZZOLAN_TEST_POSTGRES"])
    administer(f"CREATE DATABASE {name}")
    return url.set(database=name).render_as_string(hide_password=False)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    if "POZZOLAN_TEST_POSTGRES" not in os.environ:
        pytest.skip("POZZOLAN_TEST_POSTGRES is not set. Run `.ci/postgres make test`.")
    port, tracking, studies = free_port(), new_database(), new_database()
    folder, password = tmp_path_factory.mktemp("server"), make_url(studies).password
    settings = {"MLFLOW_BACKEND_STORE_URI": tracking, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    start = f"mlflow server --port {port} --workers 1 --artifacts-destination artifacts"
    address = f"http://127.0.0.1:{port}"
    with Server(start, folder, settings) as server, pytest.MonkeyPatch.context() as patch:
        server.await_answer(address)
        patch.setenv("MLFLOW_TRACKING_URI", address.replace("//", f"//ada:{password}@"))
        patch.setenv("OPTUNA_STORAGE", studies)
        yield SimpleNamespace(
            server=server, address=address, folder=folder, password=password, databases=(tracking, studies)
        )


def everything_in(uri):
    with create_engine(uri).connect() as connection:
        tables = connection.exec_driver_sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return str([connection.exec_driver_sql(f'SELECT * FROM "{name}"').all() for (name,) in tables.all()])


def test_every_command_works_and_no_password_gets_out(team, command, tmp_path, monkeypatch):  # noqa: F811
    printed = []

    def run(folder, *words):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        TABLE.to_csv("m.csv", index=False)
        printed.append(command(*words))
        return printed[-1].out

    first = json.loads(run("mine", "train", "m.csv", *SMALL, "--json"))
    second = json.loads(run("yours", "train", "m.csv", *SMALL, "--json"))
    assert (first["resumed_trials"], second["resumed_trials"], second["version"]) == (0, 6, 2)
    assert second["test"] == first["test"]
    assert "now in Production" in run("theirs", "promote", "m")
    assert run("theirs", "predict", "m@champion", "m.csv") == run("mine", "predict", "m/1", "m.csv")
    concretes(20, seed=1).to_frame().to_csv(tmp_path / "new.csv", index=False)
    assert json.loads(run("theirs", "evaluate", "m", "../new.csv", "--json"))["test"]["r2"] > 0.7
    assert f"{team.address}/#/experiments/" in run("theirs", "compare")
    assert team.address in run("theirs", "ui")
    run("theirs", "report", "m")
    TABLE[:2].to_csv(tmp_path / "two.csv", index=False)
    run("theirs", "explain", "m", "../two.csv")
    assert "Cement" in run("theirs", "design", "m", "--strength", "30", "--count", "2")
    run("theirs", "provenance", "m", "--restore", "again")
    assert Path("again/data/m.csv").read_bytes() == Path("m.csv").read_bytes()

    assert not [*tmp_path.glob("*/*.db"), *tmp_path.glob("*/mlruns")]
    assert [study.n_trials for study in optuna.get_all_study_summaries(team.databases[1])] == [3, 3]
    files = [path for folder in (tmp_path, team.folder) for path in folder.rglob("*") if path.is_file()]
    assert any(path.suffix == ".html" for path in files)
    assert not [path for path in files if team.password.encode() in path.read_bytes()]
    assert team.password not in str([printed, *map(everything_in, team.databases)])


def test_moves_from_two_machines_at_once_leave_one_version_in_production(team, tmp_path):
    """Follows the test above, which registers the versions. Two folders share no lock."""
    registries, together = [Registry(Workspace(tmp_path / name)) for name in "ab"], Barrier(2)
    versions = registries[0].versions("m")

    def move_at_once(registry, version):
        together.wait()
        move(registry, version, "Production", {})

    for _ in range(8):
        for version in versions:
            move(registries[0], version, "Staging", {})
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(move_at_once, registries, versions))
        (serving,) = (each for each in registries[0].versions("m") if each.stage == "Production")
        assert Workspace().client.get_registered_model("m").aliases == {"champion": str(serving.number)}


@pytest.mark.parametrize("setting", ["MLFLOW_TRACKING_URI", "OPTUNA_STORAGE"])
def test_a_wrong_password_is_named_but_not_shown(team, setting, tmp_path, monkeypatch):
    monkeypatch.setenv(setting, team.databases[1].replace(team.password, "hunter2"))
    workspace = Workspace(tmp_path)
    with pytest.raises(PozzolanError, match=f"{setting} is .*password authentication failed") as raised:
        workspace.experiment("m")
        workspace.open_studies()
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("which", "words"), [(0, "answers with an error"), (1, "OPTUNA_STORAGE names")])
def test_a_run_that_loses_a_database_says_so_and_is_resumed(team, which, words, tmp_path, monkeypatch):
    name = make_url(team.databases[which]).database

    class Unplugging(Listener):
        def progress(self, step, done=None):
            if step == "Tuning" and done >= 0.5:
                administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
                administer(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")

    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
    sections = {"name": f"lost-{which}", "search": {"trials": 4}}
    with pytest.raises(PozzolanError, match=words) as raised:
        train(tmp_path, listener=Unplugging(), **sections)
    administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert team.password not in str(raised.value)
    assert train(tmp_path, **sections).resumed_trials >= 2


def test_the_pipeline_runs_on_the_server_and_its_data_reaches_another_clone(team, tmp_path):
    pytest.importorskip("sdv")
    recipe = {
        "data": {"files": ["data/mine.csv"]},
        "search": {"families": ["linear"], "trials": 1},
        "synthesis": {"rows": 30},
        "explain": {"rows": 20, "families": "winner"},
    }
    TABLE.to_csv(tmp_path / "mine.csv", index=False)
    (tmp_path / "hpc.yaml").write_text(json.dumps(recipe))
    script = """
        pozzolan init first && cd first && mkdir data && mv ../mine.csv data && mv ../hpc.yaml pipelines
        dvc repro && dvc remote add --default shelf ../shelf && dvc push
        git add . && git -c user.name=Test -c user.email=test@localhost commit --message Train
        git clone . ../second && cd ../second && dvc pull
        diff -r data ../first/data && diff -r results/hpc ../first/results/hpc
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script.replace(" && ", "\n")],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "second/results/hpc/synthesize/all-rows/table.parquet").exists()
    assert Registry(Workspace()).find("hpc").stage == "Production"
    files = [path for path in (tmp_path / "first").rglob("*") if path.is_file()]
    assert not [path for path in files if team.password.encode() in path.read_bytes()]
    assert team.password not in done.stdout + done.stderr


def test_a_run_that_loses_its_server_says_so_and_is_resumed(team, tmp_path):
    class Unplugging(Listener):
        def progress(self, step, done=None):
            if step == "Tuning" and done > 0.3:
                team.server.kill()

    options = {"name": "lost", "families": ["linear", "xgboost"], "trials": 3, "jobs": 1}
    with pytest.raises(PozzolanError, match=f"server at {team.address} does not answer") as raised:
        pozzolan.train(TABLE, workspace=tmp_path, listener=Unplugging(), **options)
    assert team.password not in str(raised.value)

    team.server.start()
    team.server.await_answer(team.address)
    trained = pozzolan.train(TABLE, workspace=tmp_path, **options)
    assert trained.version == 1 and trained.resumed_trials >= 2
    workspace = Workspace(tmp_path)
    runs = workspace.client.search_runs([workspace.experiment("lost")])
    assert [run.info.status for run in runs] == ["FINISHED"] * (1 + 2 + 6)
