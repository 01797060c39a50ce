import json
from urllib.parse import quote

import pytest
import requests

from pozzolan.errors import PozzolanError
from pozzolan.tracking.workspace import Workspace

server = pytest.importorskip("pozzolan.app.server")


@pytest.mark.parametrize("name", ["mlflow.db", "mixes.csv"])
def test_the_workspaces_files_are_not_served(address, workspace, name):
    for path in (name, workspace / name):
        assert requests.get(f"{address}/gradio_api/file={path}").status_code == 403


@pytest.mark.parametrize("route", ["file=", "file/", "proxy="])
def test_no_url_is_relayed(address, route):
    for url in (f"{address}/config", quote(f"{address}/config", safe="")):
        for method in ("GET", "HEAD"):
            assert requests.request(method, f"{address}/gradio_api/{route}{url}").status_code == 403


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("route", ["queue/join", "run/predict", "call/predict"])
def test_no_input_is_downloaded(address, route, encoding):
    file = {"path": f"{address}/config", "meta": {"_type": "gradio.FileData"}}
    events = requests.get(f"{address}/config").json()["dependencies"]
    event = next(each for each in events if each["backend_fn"] and each["inputs"])
    body = {"data": [file] * len(event["inputs"]), "fn_index": event["id"], "session_hash": "test"}
    sent = json.dumps(body).replace("/", r"\/").encode(encoding)
    answer = requests.post(
        f"{address}/gradio_api/{route}", sent, headers={"Content-Type": "application/json"}
    )
    assert (answer.status_code, "Upload the file" in answer.text) == (403, True)


def test_without_a_password_it_answers_to_loopback_names_only(address):
    assert requests.get(address, headers={"Host": "localhost"}).status_code == 200
    assert requests.get(address, headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_analytics_are_off(address):
    assert requests.get(f"{address}/config").json()["analytics_enabled"] is False


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_any_other_address_demands_a_password(host, tmp_path, monkeypatch):
    monkeypatch.delenv(server.PASSWORD_VARIABLE, raising=False)
    with pytest.raises(PozzolanError, match=server.PASSWORD_VARIABLE):
        server.serve(Workspace(tmp_path), None, host, None, browse=False)
