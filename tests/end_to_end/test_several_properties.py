"""One version of a strength, a slump and a class, from training to serving. The concretes are simulated."""

import io
import json
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import requests

import pozzolan as library
from pozzolan.api.promote import promote
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.other_tables import read_other_tables
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import Results
from pozzolan.recipe import build_recipe
from pozzolan.tracking.registry import RESULTS, Registry
from pozzolan.tracking.workspace import Workspace
from tests.cli.conftest import pozzolan  # noqa: F401
from tests.data.compiling.test_properties import SLUMP, STRENGTH, long_sheet
from tests.end_to_end.shell import serving
from tests.faults.training import train

CLASS = "Segregation"
ADDED = [f"{SLUMP} {key}" for key in ("prediction", "lower", "upper")]
ADDED += [f"{CLASS} prediction", f"{CLASS} probability"]


def sheet(mixes, seed=0):
    rows = long_sheet(mixes, seed)
    return rows.assign(**{CLASS: np.where(rows["Water (kg/m3)"] > 195, "yes", "no")})


def train_on(folder, table, *targets):
    return train(folder, table, data={"target": targets}, search={"trials": 1})


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    train_on(folder, sheet(105), STRENGTH, SLUMP, CLASS)
    sheet(8, seed=1).to_csv(folder / "new.csv", index=False)
    return folder


@pytest.fixture(autouse=True)
def in_lab(lab):
    with chdir(lab):
        yield


def test_the_command_python_and_the_server_answer_for_every_target(pozzolan, lab):  # noqa: F811
    new, written = pd.read_csv("new.csv"), pd.read_csv(io.StringIO(pozzolan("predict", "m/1", "new.csv").out))
    answers = library.load("m/1").predict(new)
    assert list(answers) == ["prediction", "lower", "upper", "warning", *ADDED]
    assert np.allclose(written[ADDED[0]], answers[ADDED[0]], atol=0.01)
    assert np.abs(answers[ADDED[0]] - new[SLUMP]).mean() < 15
    assert (answers.groupby(new.index // 3)[ADDED[0]].std() < 1e-9).all()
    serve = "mlflow models serve -m models:/m/1 --env-manager local -p {port}"
    with serving(serve, lab, {"MLFLOW_TRACKING_URI": Workspace().tracking_uri}) as address:
        reply = requests.post(f"{address}/invocations", json={"dataframe_records": new.to_dict("records")})
    pd.testing.assert_frame_equal(pd.DataFrame(reply.json()["predictions"]), answers, check_dtype=False)


def test_evaluate_scores_the_targets_that_a_file_has_and_counts_a_slump_once(pozzolan):  # noqa: F811
    pd.read_csv("new.csv").drop(columns=CLASS).to_csv("some.csv", index=False)
    done = pozzolan("evaluate", "m/1", "some.csv", "--json")
    scores = json.loads(done.out)
    assert scores["rows"] == 24
    assert [(each["target"], each["rows"]) for each in scores["further"]] == [(SLUMP, 8)]
    assert f"{CLASS!r} is not scored" in done.err


def test_explain_and_compare_reach_the_further_targets(pozzolan):  # noqa: F811
    explained = pd.read_csv(
        io.StringIO(pozzolan("explain", "m/1", "new.csv", "--target", "slump", "--plots", 0).out)
    )
    assert (
        explained.filter(like="SHAP").drop(columns="SHAP base").abs().mean().idxmax() == "SHAP Water (kg/m3)"
    )
    further = json.loads(pozzolan("compare", "m/1", "--json").out)["further"]
    assert [each["target"] for each in further] == [SLUMP, CLASS]


def test_a_further_target_has_its_own_equation_and_its_own_monitoring_page():
    assert "Slump" in library.equation("m/1", target="slump", terms=3).text
    pages = [library.monitor("m/1", "new.csv", target=name).report for name in (None, "slump")]
    assert [Path(each).name for each in pages] == ["monitor.html", "target2_monitor.html"]


def test_a_borrowed_table_need_serve_only_one_target():
    sheet(30, seed=2).drop(columns=[STRENGTH, CLASS]).to_csv("slumps.csv", index=False)
    targets = [each.data for each in library.load("m/1").properties]
    assert [rows is not None for rows, _ in read_other_tables(targets, ["slumps.csv"])] == [
        False,
        True,
        False,
    ]
    with pytest.raises(PozzolanError, match="none of Strength"):
        read_other_tables(targets[:1], ["slumps.csv"])


def test_design_holds_a_range_and_a_class_with_the_one_model():
    mixes = library.design(library.load("m/1"), 30, require={"slump": "90:", "segregation": "No"}).mixes
    assert (mixes["lower_slump"] > 89.9).all()
    assert (mixes["prediction_segregation"] == "no").all()
    assert (mixes["probability_segregation"] > 0.899).all()


def test_the_targets_share_the_budget():
    registry = Registry(Workspace())
    recipe = build_recipe({"name": "m", "data": {"files": []}, "search": {"budget": 30}})
    with registry.files(registry.find("m/1")) as folder:
        jobs = Job(recipe, Workspace(), Results(folder / RESULTS), None).for_each_target()
    assert [job.recipe.search.seconds for job in jobs] == [10, 10, 10]


def test_each_property_must_pass_the_gates(lab):
    promote("m", 1)
    noisy = sheet(105)
    noisy[SLUMP] = np.random.default_rng(0).integers(50, 200, 105).repeat(3)
    train_on(lab, noisy, STRENGTH, SLUMP)
    with pytest.raises(PozzolanError) as refusal:
        promote("m", 2)
    assert f"for {SLUMP!r}, it is not clearly better" in str(refusal.value)
    assert f"does not predict {CLASS!r}" in str(refusal.value)
    assert STRENGTH not in str(refusal.value)
