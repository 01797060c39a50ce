import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from pozzolan.api.init import template
from pozzolan.api.reproduce import reproduce
from pozzolan.cli import app
from pozzolan.data.compiling import compile_files
from pozzolan.errors import PozzolanError
from pozzolan.papers.outside import read_outside
from pozzolan.recipe import read_recipe
from pozzolan.settings import read_yaml
from pozzolan.tracking.workspace import Workspace

SHIPPED = template() / "pipelines"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A workspace whose default model is quick to fit."""
    monkeypatch.chdir(tmp_path)
    Path("params.yaml").write_text("search: {families: [linear]}")


def shrink(name, change=lambda recipe: None):
    """Gives the workspace its own small copy of a paper's recipe."""
    recipe = read_yaml(SHIPPED / f"{name}.yaml") | {"synthesis": {"rows": 0}}
    recipe["paper"] |= {"kfold": 2, "inner_folds": 1}
    for model in recipe["paper"]["models"].values():
        if "sizes" in model:
            model["sizes"] = [10, 20]
        if "grid" in model:
            model["grid"] = [{key: values[:2] for key, values in grid.items()} for grid in model["grid"]]
        if model["family"] == "random_forest" and "settings" in model:
            model["settings"] = {"n_estimators": 10}
    change(recipe)
    Path("pipelines").mkdir(exist_ok=True)
    Path("pipelines", f"{name}.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))


def run(name, *options):
    words = ["reproduce", name, "--seeds", "2", "--trials", "1", "--jobs", "1", *options]
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def table(name, *options):
    result = json.loads(run(name, "--json", *options))
    assert result["rows"][-1]["model"] == "Pozzolan default"
    return result, {(row["model"], row["metric"]): row for row in result["rows"]}


def runs(name):
    workspace = Workspace()
    return {each.info.run_name: each for each in workspace.client.search_runs([workspace.experiment(name)])}


def simulated_copy(name, headers):
    """Random mixes within a paper's ranges, under other headers than the recipe's first choice."""
    rng, columns = np.random.default_rng(0), read_yaml(SHIPPED / f"{name}.yaml")["paper"]["columns"]
    values = [rng.uniform(column["min"], column["max"], 60).round(3) for column in columns]
    frame = pd.DataFrame(dict(zip(headers, values, strict=True)))
    strength = 10 * sum(each / each.max() for each in values[:3]) + rng.normal(5, 0.5, 60)
    return frame.assign(**{"Compressive strength (MPa)": strength.round(2)})


def plastic_concretes():
    masses = ["Coarse aggregate", "sand", "Silty Clay", "Cement", "Bentonite", "Water"]
    return simulated_copy("amlashi-2024", [*(f"{name} (kg/m3)" for name in masses), "Curing time (day)"])


def test_xu_runs_offline_and_is_logged_but_not_registered(monkeypatch):
    monkeypatch.delenv("POZZOLAN_DATA_MIRROR", raising=False)
    shrink("xu-2021")
    result, rows = table("xu-2021")
    forest = rows["Random forest", "r2"]
    assert (forest["published"], forest["published_is"], result["stand_in"]) == (0.93, "above", None)
    assert 0.7 < forest["same_protocol_min"] < forest["same_protocol"] < forest["same_protocol_max"] < 0.93
    assert 0.6 < forest["unseen_mix"] < forest["same_protocol_max"]
    assert rows["Random forest", "kfold_r2"]["unseen_mix"] == forest["unseen_mix"]
    shares = {metric: row for (_, metric), row in rows.items() if metric.startswith("sensitivity")}
    assert sum(row["same_protocol"] for row in shares.values()) == pytest.approx(100)
    assert shares["sensitivity_Cement (kg/m3)"]["published"] == 23.8

    logged = runs("xu-2021")
    leaky, honest = (logged[f"Random forest ({how})"].data for how in ("paper's protocol", "unseen mixes"))
    assert (leaky.tags["protocol"], leaky.metrics["median_r2"]) == ("random_rows", forest["same_protocol"])
    assert (honest.tags["protocol"], honest.metrics["unseen_mix_r2"]) == ("unseen_mix", forest["unseen_mix"])
    assert logged["xu-2021"].data.metrics["test_rmse"] == rows["Pozzolan default", "rmse"]["unseen_mix"]
    assert not Workspace().client.search_registered_models()


def test_abbas_runs_as_shipped_and_is_tested_on_the_laboratory_mixes(mirror):
    result, rows = table("abbas-2023")
    assert "Grubbs' test at 5% removed 0 of the 411 rows." in result["notes"]
    assert rows["XGBoost, defaults", "train_r2"]["same_protocol"] > 0.95
    assert 0.6 < rows["XGBoost, NSGA-II search", "r2"]["same_protocol"] < 0.95
    outside = rows["XGBoost, published settings", "outside_ratio_mean"]
    assert outside["published_is"] == "below" and outside["unseen_mix"] > 1.1
    assert rows["Pozzolan default", "outside_rmse"]["unseen_mix"] > 10


def test_the_laboratory_mixes_are_read_as_the_table_has_them_and_never_train(mirror):
    recipe = read_recipe(SHIPPED / "abbas-2023.yaml", Path("params.yaml"))
    outside = read_outside(recipe.paper.outside, compile_files(recipe.data, Path()).dataset)
    whole = compile_files(recipe.data.replace(where={}), Path()).dataset
    theirs = whole.X[whole.X[:, 0] == 157.5]
    assert np.sort(outside.X, axis=0) == pytest.approx(np.sort(theirs, axis=0), abs=0.01)
    assert outside.y[0] == 69.4
    with pytest.raises(PozzolanError, match=r"20 rows of sfrc-verification.csv.*must only test"):
        read_outside(recipe.paper.outside, whole)


def test_oliveira_trains_on_synthetic_and_on_real_rows(mirror):
    pytest.importorskip("sdv")
    shrink("oliveira-2024", lambda recipe: recipe["paper"]["synthesis"].update(rows=100))
    _, rows = table("oliveira-2024")
    assert 0.6 < rows["Synthetic rows", "quality_overall"]["same_protocol"] < 1
    for model in ("Naive Bayes", "Logistic regression", "KNN", "SVC", "Random forest"):
        assert rows[model, "synthetic_accuracy"]["unseen_mix"] is None
        assert (f"{model} on real rows", "synthetic_accuracy") not in rows
        for row in (rows[model, "accuracy"], rows[f"{model} on real rows", "accuracy"]):
            right = [9 * row["same_protocol_max"], 37 * row["unseen_mix"]]
            assert right == pytest.approx(np.round(right)) and row["unseen_mix"] > 0.4


def test_a_stand_in_is_named_in_every_output_and_has_no_published_figures():
    shrink("amlashi-2024")
    result, rows = table("amlashi-2024")
    assert result["stand_in"] == "public:hpc" and result["notes"][0].startswith("STAND-IN")
    assert all(row["published"] is None and row["published_is"] is None for row in rows.values())
    assert rows["Random forest", "rmse"]["same_protocol"] < rows["Random forest", "rmse"]["unseen_mix"] < 13
    logged = runs("amlashi-2024")
    for name in ("amlashi-2024", "amlashi-2024 table", "XGBoost (paper's protocol)"):
        assert logged[name].data.tags["stand_in"] == "public:hpc"
    [kept] = Path("mlruns").rglob("reproduction/table.csv")
    assert set(pd.read_csv(kept)["stand_in"]) == {"public:hpc"}


def test_anjum_prints_its_stand_in(mirror):
    shrink("anjum-2022")
    text = run("anjum-2022")
    assert text.splitlines()[0].endswith("on the STAND-IN public:uhpc")
    assert "Published" not in text and "Bagging" in text and "2-fold mean R²" in text


def test_a_copy_of_the_papers_table_is_set_against_the_published_figures():
    headers = ["Fiber volume (%)", "CA/FA", "w/b", "NS (kg/m3)", "SP/B", "Age (days)"]
    frame = simulated_copy("anjum-2022", headers)
    frame.loc[0, "SP/B"] = 0.005  # which the paper rounds to 0.01
    frame.to_csv("simulated.csv", index=False)
    shrink("anjum-2022")
    result, rows = table("anjum-2022", "--data", "simulated.csv")
    assert result["stand_in"] is None and rows["AdaBoost", "mape"]["published"] == 6.5
    assert "The paper has 175 rows, and this table has 60." in result["notes"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda frame: frame.drop(columns="Bentonite (kg/m3)"),
            "no one input that is the paper's 'Bentonite'",
        ),
        (lambda frame: frame.assign(Lime=frame.index % 7), "no input like 'Lime' in simulated.csv. --ignore"),
        (
            lambda frame: frame.assign(
                **{"Cement (kg/m3)": frame["Cement (kg/m3)"].mask(frame.index == 3, 301)}
            ),
            r"simulated.csv, row 5, column 'Cement \(kg/m3\)': 301 is outside the paper's range of 65 to 300",
        ),
        (
            lambda frame: frame.rename(columns={"Water (kg/m3)": "Water (lb/yd3)"}),
            r"column 'Water \(lb/yd3\)'.*152 to 520 kg/m3",
        ),
    ],
)
def test_another_table_is_refused_before_anything_is_stored(change, message):
    change(plastic_concretes()).to_csv("simulated.csv", index=False)
    with pytest.raises(PozzolanError, match=message):
        reproduce("amlashi-2024", data="simulated.csv")
    assert not Path("mlflow.db").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda paper: paper["metrics"].append("accuracy"), "'accuracy' is no metric for"),
        (lambda paper: paper["models"]["SVR"].update(settings={"depth": 3}), "svm cannot be fitted.*'depth'"),
        (lambda paper: paper["models"]["SVR"].update(sizes=[5]), "svm is no ensemble"),
        (lambda paper: paper["models"]["SVR"].update(family="xgboost"), "it has no setting 'C'"),
        (lambda paper: paper["models"]["SVR"].update(family="all"), "is one family"),
        (lambda paper: paper.update(kfold=400), "400 folds, too many"),
        (lambda paper: paper.update(test_size=400), "keeps 400 of 425 rows aside"),
    ],
)
def test_a_fault_in_the_protocol_is_found_before_anything_is_stored(change, message):
    shrink("xu-2021", lambda recipe: change(recipe["paper"]))
    with pytest.raises(PozzolanError, match=message):
        reproduce("xu-2021")
    assert not Path("mlflow.db").exists()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("xu", None, "There is no paper 'xu'. Choose 'abbas-2023', .*'xu-2021'"),
        ("hpc", None, "no `paper` section"),
        ("xu-2021", "mine.csv", "takes no --data"),
    ],
)
def test_what_is_no_paper_or_takes_no_data_is_refused(name, data, message):
    with pytest.raises(PozzolanError, match=message):
        reproduce(name, data=data)


def test_the_stage_of_a_recipe_with_no_paper_loads_no_learner():
    Path("pipelines").mkdir()
    Path("pipelines", "mine.yaml").write_text("data: {files: [data/mine.csv]}")
    words = [sys.executable, "-X", "importtime", "-m", "pozzolan", "reproduce-stage", "mine"]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert Path("results", "mine", "reproduce", "no-paper").exists()
    assert "pozzolan.settings" in imports
    assert not any(name in imports for name in ("sklearn", "mlflow", "pandas"))
