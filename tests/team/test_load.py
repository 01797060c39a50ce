import mlflow.pyfunc
import pytest

import pozzolan
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.workspace import Workspace
from tests.faults.training import train
from tests.team.load import mixes, service


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def served(folder):
    with service(folder) as started:
        yield started


def test_each_malformed_request_gets_a_400_that_names_its_fault(served):
    for body, words in served.malformed():
        served.check_malformed(body, words)


def test_eight_clients_get_the_answers_that_python_gives(served):
    assert served.expected["warning"].str.contains("outside the tested range").any()
    served.load(200)


def test_other_spellings_and_extra_columns_are_answered_as_python_answers_them(served, folder):
    renamed = {"Slag (kg/m3)": "GGBS", "Sand (kg/m3)": "Areia", "Age (days)": "Age (wk)"}
    table = mixes(seed=2).dropna().head(2).rename(columns=renamed)
    table = table.assign(**{"Age (wk)": [1, 4], "Sand 2": 20, "Crumb rubber": [0, 30]})
    expected = pozzolan.load("m", folder).predict(table)
    assert ["Crumb rubber is ignored" in text for text in expected["warning"]] == [False, True]
    records = table.to_dict("records")
    for body, kind in [
        ({"dataframe_records": records}, "application/json"),
        ({"instances": records}, "application/json"),
        ({"inputs": records}, "application/json"),
        ({"inputs": table.to_dict("list")}, "application/json"),
        (table.to_csv(index=False), "text/csv"),
    ]:
        assert served.post(body, kind).json()["predictions"] == expected.to_dict("records"), body


def test_a_wide_request_is_answered_at_each_age(served):
    mix = {key: value for key, value in served.records[1].items() if key != "Age (days)"}
    wide = [mix | {"fc 7d": None, "fc 28d": None}] * 2
    answers = served.post({"dataframe_records": wide}).json()["predictions"]
    assert [(each["row"], each["Age (days)"]) for each in answers] == [(1, 7), (1, 28), (2, 7), (2, 28)]
    assert answers[1]["prediction"] == pytest.approx(served.expected["prediction"].iloc[1])


def test_the_server_answers_on_while_a_new_version_is_trained(served, folder):
    class Asking:
        def note(self, text):
            pass

        def progress(self, step, done=None):
            served.load(8)

    assert train(folder, mixes(seed=0), Asking(), data={"categories": ["Plant"]}).version == 2
    served.load(8)


def test_a_model_holds_no_path_of_the_machine_that_made_it(served, folder):
    files = [path for path in folder.glob("mlruns/m/models/**/*") if path.is_file() and path.suffix != ".pyc"]
    assert any(path.name == "MLmodel" for path in files)
    for path in files:
        content = path.read_bytes()
        assert str(folder).encode() not in content
        assert b"pozzolan-scratch-" not in content or path.name == "scratch.py"


def test_a_column_that_one_training_file_lacked_may_be_left_out(tmp_path):
    table, files = mixes(seed=0).drop(columns="Plant"), [tmp_path / "a.csv", tmp_path / "b.csv"]
    table[:110].to_csv(files[0], index=False)
    (short := table[110:].drop(columns="Cement type")).to_csv(files[1], index=False)
    pozzolan.train(files, families=["linear"], trials=1, jobs=1, workspace=tmp_path)
    registry = Registry(Workspace(tmp_path))
    with registry.files(registry.find("a")) as model:
        answers = mlflow.pyfunc.load_model(str(model)).predict(short)
    assert answers.equals(pozzolan.load("a", tmp_path).predict(short))
