"""Workspaces that earlier releases made. If one of these fails, mend the code and leave the archive alone."""

import json
import shutil
import sys
from pathlib import Path

import mlflow.pyfunc
import optuna
import pandas as pd
import pytest

import pozzolan as api
from pozzolan.api.report import report
from pozzolan.errors import PozzolanError
from pozzolan.search.archive import StoredArchive
from pozzolan.tracking.registry import MODEL, Registry
from pozzolan.tracking.workspace import FORMAT_VERSION, Workspace
from tests.cli.conftest import pozzolan  # noqa: F401

ARCHIVES = [Path(__file__).with_name(f"format-{number + 1}.tar.xz") for number in range(FORMAT_VERSION)]
each_model = pytest.mark.parametrize("name", ["strength", "grade"])


@pytest.fixture(autouse=True, params=ARCHIVES, ids=lambda path: path.name)
def unpacked(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def check_predictions(name, model):
    expected = pd.read_csv(f"{name}-expected.csv")
    given = model.predict(expected.loc[:, :"Age (days)"])
    numbers = [column for column in given if column != "warning"]
    pd.testing.assert_frame_equal(given[numbers], expected[numbers], rtol=1e-5)
    assert list(given["warning"] != "") == list(expected["warning"].notna())


@each_model
def test_it_predicts_the_same(name):
    check_predictions(name, api.load(name))
    with Registry(Workspace()).files(Registry(Workspace()).find(name)) as folder:
        check_predictions(name, mlflow.pyfunc.load_model(str(folder)))
    assert str(folder / "code") not in sys.path


def test_it_holds_each_kind_of_learner():
    assert set(api.load("strength").weights) == {"gaussian_process", "xgboost", "random_forest"}


@each_model
def test_it_is_compared_traced_and_promoted(name, pozzolan):  # noqa: F811
    assert json.loads(pozzolan("compare", name, "--json").out)["versions"][0]["family"] == "blend"
    pozzolan("provenance", name, "--restore", "again")
    assert Path(f"again/data/{name}.csv").read_bytes() == Path(f"{name}.csv").read_bytes()
    pozzolan("promote", name)
    check_predictions(name, api.load(f"{name}@champion"))


def test_it_gives_a_report():
    page = report("strength").read_text(encoding="utf-8")
    assert "Every metric of every family" in page and "Paired tests between the families" in page


def test_its_trials_are_read_back():
    storage, recalled = Workspace().open_studies(), 0
    for name in optuna.get_all_study_names(storage):
        archive = StoredArchive(storage, name, ["loss"])
        for trial in optuna.load_study(study_name=name, storage=storage).trials:
            outcome = archive.recall(trial.user_attrs["number"], trial.user_attrs["params"])
            assert (outcome.state, outcome.loss) == (trial.state.name.lower(), trial.value or float("inf"))
            recalled += 1
    assert recalled >= 9


def test_training_goes_on_in_it():
    """Other libraries or search spaces would give other trials, so they start new studies beside the old."""
    storage = Workspace().open_studies()
    before = optuna.get_all_study_names(storage)
    trained = api.train("strength.yaml", jobs=1)
    same_studies = optuna.get_all_study_names(storage) == before
    assert (trained.version, trained.resumed_trials) == (2, 6 if same_studies else 0)


def test_a_model_from_other_libraries_loads_rightly_or_says_what_to_install():
    registry = Registry(Workspace())
    with registry.files(registry.find("strength")) as folder:
        manifest = json.loads((folder / MODEL / "model.json").read_bytes())
        manifest["libraries"]["scikit-learn"] = "0.24.0"
        (folder / MODEL / "model.json").write_text(json.dumps(manifest))
        check_predictions("strength", api.load("strength"))
        next(folder.rglob("*.pkl")).write_bytes(b"csklearn.gone\nForest\n.")
    with pytest.raises(PozzolanError, match=r"pip install .*scikit-learn==0\.24\.0"):
        api.load("strength")
