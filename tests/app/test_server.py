import pytest
import requests

from pozzolan.errors import PozzolanError
from pozzolan.tracking.workspace import Workspace

server = pytest.importorskip("pozzolan.app.server")


@pytest.mark.parametrize("path", ["mlflow.db", "static/../mlflow.db", "static/%2E%2E/server.py"])
def test_no_other_file_is_served(address, path):
    assert requests.get(f"{address}/{path}").status_code == 404


def test_a_request_names_only_what_the_page_offers(address, workspace):
    for model in (str(workspace), f"{address}/model"):
        answer = requests.post(f"{address}/predict/fields", json={"model": model})
        assert "There is no model" in answer.text
    for file in (str(workspace / "mixes.csv"), f"{address}/mixes.csv", "public:uhpc"):
        assert "Choose it again" in requests.post(f"{address}/train/reading", json={"file": file}).text


@pytest.mark.parametrize("route", ["versions/force/strength/2", "train/start", "train/stop"])
def test_a_form_on_another_site_changes_nothing(address, route):
    assert requests.post(f"{address}/{route}", data={"model": "strength/2"}).status_code == 415


def test_without_a_password_it_answers_to_loopback_names_only(address):
    assert requests.get(address, headers={"Host": "localhost"}).status_code == 200
    assert requests.get(address, headers={"Host": "elsewhere.invalid"}).status_code == 400


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_any_other_address_demands_a_password(host, tmp_path, monkeypatch):
    monkeypatch.delenv(server.PASSWORD_VARIABLE, raising=False)
    with pytest.raises(PozzolanError, match=server.PASSWORD_VARIABLE):
        server.serve(Workspace(tmp_path), None, host, None, browse=False)


def test_read_only_behind_a_password_predicts_and_shows_no_tested_mix(serving, workspace, browser):
    from tests.app.steps import expect, fill

    with serving(workspace, "--read-only", POZZOLAN_APP_PASSWORD="open sésame") as address:
        for wrong in (None, ("pozzolan", "open"), ("someone", "open sésame".encode())):
            assert requests.get(address, auth=wrong).status_code == 401
        page = browser.new_page(http_credentials={"username": "pozzolan", "password": "open sésame"})
        page.goto(address)
        expect(page.get_by_role("tab")).to_have_text(["Predict", "File"])
        expect(page.locator("#answer")).to_contain_text("Fill in")
        boxes = page.get_by_role("textbox").all()
        assert {box.input_value() for box in boxes} == {""}
        labels = (box.get_attribute("aria-label") for box in boxes)
        fill(page.locator("#predict-tab"), dict(zip(labels, [400, 0, 180, 790, 1000, 28], strict=True)))
        expect(page.locator(".headline")).to_contain_text("MPa")
        for route in ("train/start", "design/mixes", "versions/promote/strength/2", "report/opening"):
            assert page.request.post(f"{address}/{route}", data={"model": "strength/1"}).status == 404
        assert page.request.get(f"{address}/report/strength/1/report.html").status == 404
        assert (
            "no model" in page.request.post(f"{address}/predict/answer", data={"model": "strength/2"}).text()
        )
        page.close()
