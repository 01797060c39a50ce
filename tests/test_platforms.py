"""What Windows and macOS do differently, as far as another system can simulate it."""

import nturl2path
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest
import requests
from mlflow.utils.file_utils import local_file_uri_to_path
from mlflow.utils.uri import append_to_uri_path, resolve_uri_if_local
from sqlalchemy import make_url

from pozzolan.errors import PozzolanError
from pozzolan.tracking import sqlite_store, ui
from pozzolan.tracking.workspace import Workspace
from tests.simulated import concretes

COMMAND = [sys.executable, "-m", "pozzolan"]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("platforms"))
    workspace.create()
    return workspace


@pytest.mark.parametrize(
    "locale",
    [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}],
    ids=["cp1252", "ascii"],
)
def test_redirected_output_is_utf_8_in_any_locale(locale, tmp_path):
    header = "Τέφρα é CO₂e"
    concretes().to_frame().assign(**{header: range(360)}).to_csv(tmp_path / "mixes.csv", index=False)
    done = subprocess.run(
        [*COMMAND, "inspect", tmp_path / "mixes.csv"], env=os.environ | locale, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert header in done.stdout.decode()


@pytest.mark.parametrize("folder", [r"\\server\lab share\béton", r"C:\Users\Zoë\100% mixes"])
def test_mlflow_takes_a_windows_folders_uri_and_finds_the_folder(folder, monkeypatch):
    database = PureWindowsPath(folder, "mlflow.db")
    uri = append_to_uri_path(resolve_uri_if_local(sqlite_store.artifact_root(database)), "run")
    monkeypatch.setattr("urllib.request.url2pathname", nturl2path.url2pathname)
    assert local_file_uri_to_path(uri) == rf"{folder}\mlruns\run"
    assert PureWindowsPath(make_url(sqlite_store.sqlite_uri(database)).database) == database


def test_a_store_on_a_network_has_no_write_ahead_log(tmp_path, monkeypatch):
    def modes():
        Workspace(tmp_path).open_studies().engine.dispose()
        with closing(sqlite3.connect(tmp_path / "optuna.db")) as connection:
            return connection.execute("PRAGMA journal_mode").fetchone()

    assert modes() == ("wal",)
    mounts = [
        SimpleNamespace(mountpoint="/", fstype="apfs"),
        SimpleNamespace(mountpoint=str(tmp_path), fstype="smbfs"),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    assert modes() == ("delete",)
    assert sqlite_store.is_on_network(PureWindowsPath(r"\\server\share\mlflow.db"))
    assert not sqlite_store.is_on_network(tmp_path.parent)


def test_a_new_store_is_closed_before_it_is_renamed(tmp_path):
    sqlite_store.build_tracking(sqlite_store.sqlite_uri(tmp_path / "draft"))
    assert not [file for file in psutil.Process().open_files() if str(tmp_path) in file.path]


def test_the_ui_passes_over_a_held_port_and_links_follow_it(workspace, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
        with pytest.raises(PozzolanError, match=f"port {port}"), ui.running_ui(workspace, "127.0.0.1", port):
            pass
        monkeypatch.setattr(ui, "FIRST_PORT", port)
        with ui.running_ui(workspace, "127.0.0.1", None):
            assert int(ui.address(workspace).rpartition(":")[2]) > port


def test_the_ui_answers_at_the_port_given_and_stops_with_its_command(workspace):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    run = workspace.client.create_run(workspace.experiment("links")).info.run_id
    command = [*COMMAND, "ui", "--port", str(port)]
    with subprocess.Popen(command, cwd=workspace.root, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
            assert address.endswith(f":{port}") and ui.link(workspace, run).startswith(address)
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    assert requests.get(f"{address}/health").ok
                    break
                time.sleep(0.2)
            servers = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.terminate()
    assert servers and not psutil.wait_procs(servers, timeout=60)[1]
    assert not ui.link(workspace, run).startswith(address)


def test_a_worker_exits_with_its_parent_even_if_its_parents_id_never_changes():
    watch = "import os, sys; from pozzolan.workers.local import _exit_with; id = int(sys.argv[1])\n"
    watch += "os.getppid = lambda: id; print(flush=True); _exit_with(id)"
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent,
        subprocess.Popen([sys.executable, "-c", watch, str(parent.pid)], stdout=subprocess.PIPE) as worker,
    ):
        worker.stdout.readline()
        assert worker.poll() is None
        parent.kill()
        assert worker.wait(timeout=60) == 1


def test_a_store_in_a_read_only_folder_is_read_from_a_copy(workspace, monkeypatch):
    experiment, access = workspace.experiment("kept"), os.access
    monkeypatch.setattr(
        os, "access", lambda path, *mode, **more: path != workspace.root and access(path, *mode, **more)
    )
    reader = Workspace(workspace.root)
    assert reader.client.get_experiment_by_name("kept").experiment_id == experiment
    assert reader.tracking_uri != workspace.tracking_uri
