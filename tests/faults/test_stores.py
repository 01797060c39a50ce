"""Faults at chosen moments, where the random kills would seldom fall."""

import logging
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from mlflow import MlflowClient

from pozzolan.errors import PozzolanError
from pozzolan.pipeline.promote import promote
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.moves import move
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.scratch import PREFIX, scratch
from pozzolan.tracking.workspace import FORMAT_TAG, Workspace
from tests.cli.conftest import pozzolan  # noqa: F401
from tests.faults.kills import TABLE, Quiet, answers, query, state
from tests.faults.training import train
from tests.team.servers import free_port

# Another time limit makes a new search with the same result, which is no worse and so is promoted.
PROMOTED = {"registry": {"promote": True}, "search": {"trial_timeout": 500}}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    train(folder := tmp_path_factory.mktemp("original"), registry={"promote": True})
    return folder


@pytest.fixture
def folder(original, tmp_path):
    """A workspace with version 1 in Production."""
    return shutil.copytree(original, tmp_path / "copy")


@pytest.fixture(scope="module")
def undisturbed(original, tmp_path_factory):
    folder = shutil.copytree(original, tmp_path_factory.mktemp("undisturbed") / "copy")
    assert train(folder, **PROMOTED).stage == "Production"
    return state(folder)


def test_a_stop_before_each_kind_of_write_in_turn_is_mended(folder, undisturbed, monkeypatch):
    def stop_at(method, passes):
        real, calls = getattr(MlflowClient, method), iter(range(passes))

        def stopping(*arguments, **options):
            if next(calls, None) is None:
                raise KeyboardInterrupt
            return real(*arguments, **options)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(MlflowClient, method, stopping)
            train(folder, **PROMOTED)
        assert len(answers("m/Production", folder)) == len(answers("m@champion", folder))

    stop_at("set_terminated", 0)  # a half-written trial
    stop_at("delete_run", 0)  # and its removal, half done
    stop_at("finalize_logged_model", 0)
    stop_at("log_outputs", 0)
    stop_at("create_model_version", 0)
    stop_at("set_registered_model_alias", 1)  # in Production, but not yet the champion
    assert train(folder, **PROMOTED).version == 2
    assert state(folder) == undisturbed


def test_changed_data_or_settings_resume_nothing(folder):
    class Stopping(Quiet):
        def progress(self, step, done=None):
            if step.startswith("Testing"):
                raise KeyboardInterrupt

    def studies_after(**changes):
        with pytest.raises(KeyboardInterrupt):
            train(folder, listener=Stopping(), **changes)
        return query(folder / "optuna.db", "SELECT count(*) FROM trials GROUP BY study_id")

    corrected = TABLE.copy()
    corrected.iloc[0, -1] += 0.01
    assert studies_after() == [(2,)]
    assert studies_after(table=corrected) == [(2,)] * 2
    assert studies_after(seed=2) == [(2,)] * 3
    assert studies_after(search={"sampler": "tpe"}) == [(2,)] * 4
    assert studies_after(search={"engineered": False}) == [(2,)] * 5


def test_a_store_that_was_half_made_is_made_again(tmp_path):
    for name in ("optuna.db.new", "optuna.db.new-journal", "optuna.db-wal"):
        (tmp_path / name).write_bytes(b"cut short")
    assert Workspace(tmp_path).open_studies().get_all_studies() == []


def test_two_trainings_and_two_promotions_at_once(tmp_path):
    def together(*commands):
        started = [
            subprocess.Popen([sys.executable, "-m", "pozzolan", *each.split()], cwd=tmp_path)
            for each in commands
        ]
        assert [each.wait() for each in started] == [0, 0]

    TABLE.to_csv(tmp_path / "m.csv", index=False)
    together(*(f"train m.csv --families linear --trials 2 --jobs 1 --seed {seed}" for seed in (0, 1)))
    together("promote m --version 1 --force", "promote m --version 2 --force")
    found = state(tmp_path)
    stages = {stage: number for number, stage, _ in found["versions"]}
    assert set(stages) == {"Production", "Archived"} and len(found["trials"]) == 4
    assert found["aliases"] == {"champion": stages["Production"]}
    assert [status for _, status, *_ in found["runs"]] == ["FINISHED"] * 8


def test_a_full_disk_is_named_and_the_run_resumes_when_there_is_room(original, undisturbed, tmp_path):
    def mount(options):
        return subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", tmp_path]).returncode == 0

    if not shutil.which("mount") or not mount("size=50m"):
        pytest.skip("This user cannot mount a small disk.")
    try:
        folder, failures = shutil.copytree(original, tmp_path / "copy"), 0
        for room in (0, 200, 1500, 20_000):
            mount(f"remount,size={shutil.disk_usage(tmp_path).used + 1024 * room}")
            try:
                train(folder, **PROMOTED)
                break
            except PozzolanError as error:
                assert "full" in str(error) and "run the same command again" in str(error)
                failures += 1
        assert failures >= 2
        assert state(folder) == undisturbed
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_read_only_workspace_is_named(original, tmp_path):
    if not shutil.which("mount") or subprocess.run(["mount", "-t", "tmpfs", "tmpfs", tmp_path]).returncode:
        pytest.skip("This user cannot mount a disk.")
    try:
        folder = shutil.copytree(original, tmp_path / "copy")
        subprocess.run(["mount", "-o", "remount,ro", tmp_path], check=True)
        with pytest.raises(PozzolanError, match="a folder that you may write to"), plain_faults():
            train(folder)
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_only_abandoned_temporary_folders_are_swept(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / f"{PREFIX}abandoned").mkdir()
    with scratch() as first, scratch() as second:
        assert set(filter(os.path.isdir, tmp_path.iterdir())) == {first, second}
    assert not list(tmp_path.iterdir())


def test_what_a_newer_release_stored_is_refused(folder):
    workspace = Workspace(folder)
    workspace.client.set_model_version_tag("m", "1", FORMAT_TAG, "99")
    with pytest.raises(PozzolanError, match=r"version 1 .* newer Pozzolan"):
        answers("m", folder)
    workspace.client.delete_model_version_tag("m", "1", FORMAT_TAG)
    storage = workspace.open_studies()
    storage.set_study_user_attr(storage.get_all_studies()[0]._study_id, "format_version", 99)
    with pytest.raises(PozzolanError, match=r"study .* newer Pozzolan"):
        train(folder)


def test_a_store_of_another_mlflow_says_what_to_run(folder):
    with closing(sqlite3.connect(folder / "mlflow.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '451aebb31d03'")
    with pytest.raises(PozzolanError, match=f'mlflow db upgrade "sqlite:///{folder}/mlflow.db"'):
        answers("m", folder)


def test_a_model_that_is_not_there_is_a_plain_error(folder):
    with pytest.raises(PozzolanError, match="m-404"):
        answers("models:/m-404", folder)


def test_a_promotion_is_judged_against_one_that_came_in_between(folder, monkeypatch):
    for family in ("knn", "knn", "linear"):
        train(folder, search={"families": [family], "trials": 1}, seed=0)
    workspace, files = Workspace(folder), Registry.files
    promote(workspace, "m", 2, force=True)

    def overtaken(registry, version):
        if version.number == 2:
            move(registry, registry.find("m/4"), "Production", {})
        return files(registry, version)

    monkeypatch.setattr(Registry, "files", overtaken)
    with pytest.raises(PozzolanError, match="clearly worse"):
        promote(workspace, "m", 3)


@pytest.fixture
def refusing_port():
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.parametrize(
    ("uri", "words"),
    [
        ("http://ada:hunter2@127.0.0.1:{refusing}", "refuses this request"),
        ("http://ada:hunter2@127.0.0.1:{closed}", "does not answer"),
        ("http://ada:hunter2/x@127.0.0.1:{closed}", "Write @ as %40"),
        ("postgresql+psycopg://ada:x@hunter2@127.0.0.1:{closed}/db", "Write @ as %40"),
        ("postgresql+psycopg://127.0.0.1:{closed}/db?password=hunter2", "Connection refused"),
        ("postgresql+pg8000://ada:hunter2@127.0.0.1:{closed}/db", "pip install '.[postgres]'"),
        ("postgres://ada:hunter2@127.0.0.1:{closed}/db", "should be like"),
    ],
)
def test_a_bad_store_is_named_without_its_password(uri, words, refusing_port, pozzolan, monkeypatch):  # noqa: F811
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri.format(refusing=refusing_port, closed=free_port()))
    printed = pozzolan("compare", "m", code=2).err
    assert words in printed and "hunter2" not in printed and "Traceback" not in printed


def test_mlflow_logs_no_password(capsys):
    try:
        raise OSError("http://ada:hunter2@127.0.0.1/first")
    except OSError:
        logging.getLogger("mlflow.utils").exception(
            "No answer from %s", "http://ada:hunter2@127.0.0.1/second"
        )
    logged = capsys.readouterr().err
    assert "//127.0.0.1/first" in logged and "//127.0.0.1/second" in logged


def test_even_a_bug_shows_no_password(pozzolan, monkeypatch):  # noqa: F811
    def broken(*arguments):
        raise KeyError(os.environ["OPTUNA_STORAGE"])

    monkeypatch.setenv("OPTUNA_STORAGE", "postgresql://ada:hunter2@127.0.0.1/db")
    monkeypatch.setattr("pozzolan.api.compare.compare", broken)
    printed = pozzolan("compare", code=1).err
    assert "KeyError: 'postgresql://127.0.0.1/db'" in printed and "hunter2" not in printed
