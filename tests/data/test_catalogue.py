import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from pozzolan.data.catalogue import TABLES, fetch
from pozzolan.data.reading import read_table
from pozzolan.errors import PozzolanError


@pytest.fixture
def move_to_port(monkeypatch):
    """Give the bundled table an address on this machine."""
    monkeypatch.delenv("POZZOLAN_DATA_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def move(port):
        address = f"http://127.0.0.1:{port}/hpc.csv"
        monkeypatch.setitem(TABLES, "hpc", TABLES["hpc"].replace(address=address))

    return move


@pytest.mark.parametrize(("name", "rows"), [("hpc", 1030), ("sfrc-verification", 20)])
def test_bundled_tables(tmp_path, name, rows):
    assert len(read_table(fetch(name, tmp_path / "new")).values) == rows


@pytest.mark.parametrize(
    ("name", "rows"), [("boxcrete", 789), ("sfrc", 431), ("uhpc", 810), ("self-healing", 37)]
)
def test_mirrored_tables(mirror, tmp_path, name, rows):
    assert len(read_table(fetch(name, tmp_path)).values) == rows


def test_a_changed_file_is_never_overwritten(tmp_path):
    path = fetch("hpc", tmp_path)
    assert fetch("hpc", tmp_path) == path
    path.write_text("mine")
    with pytest.raises(PozzolanError, match="Move it"):
        fetch("hpc", tmp_path)
    assert path.read_text() == "mine"


def test_a_wrong_checksum_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("POZZOLAN_DATA_MIRROR", str(tmp_path))
    with pytest.raises(PozzolanError, match=r"Could not copy .*uhpc_dataset.csv"):
        fetch("uhpc", tmp_path / "out")
    (tmp_path / "uhpc").mkdir()
    (tmp_path / "uhpc" / "uhpc_dataset.csv").write_text("other")
    with pytest.raises(PozzolanError, match="checksum"):
        fetch("uhpc", tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


def test_download(tmp_path, move_to_port):
    original = fetch("hpc", tmp_path)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        move_to_port(server.server_port)
        assert fetch("hpc", tmp_path / "out").read_bytes() == original.read_bytes()


def test_with_no_network_the_message_says_where_to_put_the_file(tmp_path, move_to_port):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        move_to_port(closed.getsockname()[1])
        with pytest.raises(PozzolanError, match="no network") as refusal:
            fetch("hpc", tmp_path)
    assert f"save it as {tmp_path / 'hpc.csv'}" in str(refusal.value)


def test_an_unknown_name_lists_the_tables(tmp_path):
    with pytest.raises(PozzolanError, match="hpc, sfrc-verification, boxcrete"):
        fetch("uci", tmp_path)
