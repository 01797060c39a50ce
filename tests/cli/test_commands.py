import io
import json
import shutil
from contextlib import chdir

import pandas as pd
import pytest

import pozzolan as api
from tests.simulated import concretes, graded

QUICK = ("--families", "linear,svm", "--trials", 2, "--jobs", 1)
MIXES = concretes(110).to_frame().assign(Study=lambda frame: [f"lab {i // 45}" for i in frame.index])
NEW = concretes(12, seed=7).to_frame()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder with spaces")
    MIXES.to_excel(folder / "mixes.xlsx", index=False)
    with chdir(folder):
        api.train("mixes.xlsx", families=["linear", "svm"], trials=2, jobs=1)
    return folder


@pytest.fixture
def workspace(trained, tmp_path, monkeypatch):
    shutil.copytree(trained, tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")
    NEW.to_csv("new.csv", index=False)
    return tmp_path / "copy"


def test_train_prints_json_and_a_second_run_resumes_the_first(workspace, pozzolan):
    done = pozzolan("train", "mixes.xlsx", *QUICK, "--json")
    result = json.loads(done.out)
    assert (result["name"], result["version"], result["resumed_trials"]) == ("mixes", 2, 4)
    assert result["test"]["r2"] > 0.9
    assert result["family"] == min(result["leaderboard"], key=lambda row: row["cv_rmse"])["family"]
    assert result["stricter"]["new_source"]["scores"]["rmse"] < result["baseline"]["rmse"]
    assert "330 rows of 110 mixes" in done.err and "Not an input: 'Study'" in done.err


def test_a_few_mixes_train_with_other_tables_and_can_be_promoted(workspace, pozzolan):
    concretes(2, seed=3).to_frame().to_csv("mine.csv", index=False)
    NEW.tail(18).to_csv("a.csv", index=False)
    NEW.head(18).to_csv("b.csv", index=False)
    result = json.loads(pozzolan("train", "mine.csv", "--with", "a.csv", "b.csv", "--jobs", 1, "--json").out)
    assert (result["reliance"]["mixes"], result["borrowing"]["rows"]) == (2, 36)
    assert "Production" in pozzolan("promote", "mine").out


def test_predict_echoes_the_file_and_agrees_with_python(workspace, pozzolan):
    NEW.assign(Name="=1+1").to_csv("named.csv", index=False, sep=";", decimal=",")
    done = pozzolan("predict", "mixes", "named.csv")
    answer = pd.read_csv(io.StringIO(done.out))
    assert list(answer) == [*NEW, "Name", "prediction", "lower", "upper", "warning"]
    assert answer["prediction"].tolist() == pytest.approx(
        api.load("mixes").predict(NEW)["prediction"].tolist(), abs=0.005
    )
    assert set(answer["Name"]) == {"'=1+1"}
    assert "Using mixes version 1" in done.err


def test_a_prediction_file_can_be_predicted_again_but_is_never_overwritten(workspace, pozzolan):
    pozzolan("predict", "mixes", "new.csv", "-o", "out.csv")
    again = pd.read_csv(io.StringIO(pozzolan("predict", "mixes/1", "out.csv").out))
    assert again["prediction"].equals(again["prediction (given)"])
    assert "is the file being read" in pozzolan("predict", "mixes", "out.csv", "-o", "out.csv", code=2).err
    pozzolan("predict", "mixes", "mixes.xlsx", "-o", "out.csv")
    assert "not an earlier output" in pozzolan("predict", "mixes", "out.csv", "-o", "new.csv", code=2).err
    assert pd.read_csv("new.csv").equals(NEW)


def test_numbers_written_the_german_way_come_out_as_plain_csv(workspace, pozzolan):
    header = ";".join(["Name", *NEW.columns[:-1]])
    (workspace / "de.csv").write_text(f"{header}\n007;350,5;0;175,5;780;1.080;28\n008;320;0;180;790;990;28")
    assert "\n007,350.5,0,175.5,780,1080,28," in pozzolan("predict", "mixes", "de.csv").out


@pytest.mark.parametrize(
    "model", ["mixes@challenger", "mixes/Staging", "models:/mixes/1", "models:/mixes/latest"]
)
def test_a_model_has_several_names(workspace, pozzolan, model):
    assert "Using mixes version 1" in pozzolan("predict", model, "new.csv").err


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("other", "no model named 'other'. Registered models: mixes"),
        ("mixes/7", "There are: mixes version 1 (Staging)"),
        ("mixes@champion", "There is no 'mixes@champion'"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(workspace, pozzolan, model, message):
    assert message in pozzolan("predict", model, "new.csv", code=2).err


def test_evaluate_sets_aside_only_the_rows_that_were_trained_on(workspace, pozzolan):
    pd.concat([MIXES.head(6), NEW]).to_csv("later.csv", index=False)
    result = json.loads(pozzolan("evaluate", "mixes", "later.csv", "--json").out)
    errors = api.load("mixes").predict(NEW)["prediction"] - NEW["Strength (MPa)"]
    assert (result["rows"], result["mixes"], result["seen_rows"]) == (36, 12, 6)
    assert result["test"]["rmse"] == pytest.approx((errors**2).mean() ** 0.5)
    assert "trained on" in pozzolan("evaluate", "mixes", "mixes.xlsx", code=2).err


def test_evaluate_scores_new_batches_of_a_design_apart_from_new_mixes(workspace, pozzolan):
    MIXES.assign(Design=[f"D{row // 6}" for row in MIXES.index]).to_csv("plant.csv", index=False)
    pozzolan("train", "plant.csv", "--mix", "Design", *QUICK)
    NEW.assign(DESIGN=["d7"] * 9 + ["D900"] * 15 + ["D901"] * 12).to_csv("later.csv", index=False)
    result = json.loads(pozzolan("evaluate", "plant", "later.csv", "--json").out)
    assert (result["new_mixes"]["rows"], result["new_batches"]["rows"], result["seen_rows"]) == (27, 9, 0)


def test_compare_shows_the_leaderboard_the_versions_and_a_link(workspace, pozzolan):
    pozzolan("promote", "mixes/1")
    shown = pozzolan("compare").out
    for words in ("svm", "(the mean)", "unseen mixes", "a new source", "Production", "workflowType="):
        assert words in shown


def test_a_saved_recipe_trains_the_same_model(workspace, pozzolan):
    pozzolan("inspect", "mixes.xlsx", "--save", "mixes.yaml")
    assert "exists already" in pozzolan("inspect", "mixes.xlsx", "--save", "mixes.yaml", code=2).err
    assert json.loads(pozzolan("train", "mixes.yaml", *QUICK, "--json").out)["resumed_trials"] == 4


def test_classes_with_synthetic_rows_get_a_verdict_and_serve_labels(tmp_path, monkeypatch, pozzolan):
    monkeypatch.chdir(tmp_path)
    graded(100, ("weak", "fair", "strong")).to_frame().to_csv("grades.csv", index=False)
    shown = pozzolan("train", "grades.csv", "--target", "Grade", "--synthetic", 60, *QUICK).out
    assert "(majority class)" in shown and "Adding synthetic rows" in shown
    answer = pd.read_csv(io.StringIO(pozzolan("predict", "grades", "grades.csv").out))
    assert list(answer)[-3:] == ["prediction", "probability", "warning"]
    assert (answer["prediction"] == answer["Grade"]).mean() > 0.8


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["good.csv", "--target", "Strenght"], "no column 'Strenght'"),
        (["good.csv", "--families", "xgbost"], "No family 'xgbost'"),
        (["good.csv", "--trials", 3, "--budget", 5], "give trials or budget, not both"),
        (["good.csv", "--name", "a/b"], "'name'"),
        (["good.csv", "--jobs", 0], "jobs must be at least 1"),
        (["text.csv"], "'abc'"),
        (["few.csv", "--ignore", MIXES.columns[0]], "Too few mixes"),
        (["good.csv", "--with", "good.csv", "absent.csv"], "absent.csv"),
        (["good.csv", "--test-size", 30], "test_size"),
        (["bad.yaml"], "unknown key 'serch'. Did you mean 'search'?"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_behind(tmp_path, monkeypatch, pozzolan, words, message):
    monkeypatch.chdir(tmp_path)
    MIXES.to_csv("good.csv", index=False)
    MIXES.head(9).to_csv("few.csv", index=False)
    MIXES.astype(str).replace({str(MIXES.iloc[0, 0]): "abc"}).to_csv("text.csv", index=False)
    (tmp_path / "bad.yaml").write_text("data: {files: [good.csv]}\nserch: {}")
    before = set(tmp_path.iterdir())
    assert message in pozzolan("train", *words, code=2).err
    assert set(tmp_path.iterdir()) == before


def test_outside_a_workspace_no_store_is_made(tmp_path, monkeypatch, pozzolan):
    monkeypatch.chdir(tmp_path)
    assert "No model has been trained in" in pozzolan("compare", code=2).err
    assert not list(tmp_path.iterdir())


def test_inspect_and_the_public_tables(tmp_path, monkeypatch, pozzolan):
    monkeypatch.chdir(tmp_path)
    assert "CC BY 4.0" in pozzolan("data", "list").out
    assert "Licence" in pozzolan("data", "fetch", "hpc").out
    found = json.loads(pozzolan("inspect", "data/hpc.csv", "--json").out)
    assert (found["rows"], found["mixes"], found["target"]["unit"]) == (1030, 315, "MPa")
    assert "of 315 distinct mixes" in pozzolan("inspect", "data/hpc.csv").out


def test_awkward_headers_train_in_every_family(tmp_path, monkeypatch, pozzolan):
    monkeypatch.chdir(tmp_path)
    headers = [
        "Cement, OPC [kg/m3]",
        "fines <75um",
        "水 (kg/m3)",
        "$x^$ [/b]",
        "100% <b>x</b>",
        "Age",
        "fc [MPa]",
    ]
    concretes(100, (28,)).to_frame().set_axis(headers, axis=1).to_csv("odd.csv", index=False)
    families = (
        "gaussian_process,random_forest,extra_trees,bagging,adaboost,gradient_boosting,xgboost,svm,knn,linear"
    )
    done = pozzolan("train", "odd.csv", "--families", families, "--trials", 1, "--json")
    assert {row["family"] for row in json.loads(done.out)["leaderboard"]} >= set(families.split(","))
    assert pozzolan("predict", "odd", "odd.csv").out.startswith('"Cement, OPC [kg/m3]",fines <75um,水')
