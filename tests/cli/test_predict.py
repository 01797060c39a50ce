import io
import json

import pandas as pd
import pytest

from pozzolan.models.rounding import decimals_for
from tests.fitted import fitted
from tests.simulated import concretes

NEW = concretes(12, seed=7).to_frame()
RENAMED = NEW.rename(
    columns={"Slag (kg/m3)": "Silo 3", "Sand (kg/m3)": "Areia", "Age (days)": "t", "Strength (MPa)": "Ist"}
).assign(t=lambda frame: 24 * frame["t"])
OPTIONS = ("--column", "Silo 3=slag", "--column", "t=age", "--unit", "t=hours", "--column", "Ist=Strength")


@pytest.fixture
def model(tmp_path, monkeypatch):
    model = fitted(concretes(60), "linear")
    monkeypatch.setattr("pozzolan.api.predict.load", lambda name: model)
    monkeypatch.chdir(tmp_path)
    RENAMED.to_csv("new.csv", index=False)
    return model


def test_predict_names_the_target_and_each_match(model, pozzolan):
    assert '--column "HEADER=Slag (kg/m3)"' in pozzolan("predict", "m", "new.csv", code=2).err
    done = pozzolan("predict", "m", "new.csv", *OPTIONS)
    answer, expected = pd.read_csv(io.StringIO(done.out), keep_default_na=False), model.predict(NEW)
    assert list(answer) == [*RENAMED, *expected] and list(answer["warning"]) == list(expected["warning"])
    assert answer["prediction"].tolist() == expected["prediction"].round(decimals_for(model.data)).tolist()
    assert "It predicts Strength (MPa)." in done.err and "'Areia' is the model's 'Sand (kg/m3)'" in done.err


def test_evaluate_takes_the_same_options(model, pozzolan):
    done = pozzolan("evaluate", "m", "new.csv", "--json", *OPTIONS)
    errors = model.predict(NEW)["prediction"] - NEW["Strength (MPa)"]
    assert json.loads(done.out)["test"]["rmse"] == pytest.approx((errors**2).mean() ** 0.5)
    assert "'Ist' is the model's 'Strength (MPa)'" in done.err


def test_tables_that_are_shown_can_be_saved_but_never_over_the_input(model, pozzolan):
    scored = json.loads(pozzolan("evaluate", "m", "new.csv", "--json", "-o", "scores.xlsx", *OPTIONS).out)
    saved = pd.read_excel("scores.xlsx").set_index("metric")["value"]
    assert saved["RMSE"] == pytest.approx(scored["test"]["rmse"], rel=1e-5)
    NEW.to_csv("mixes.csv", index=False)
    pozzolan("inspect", "mixes.csv", "-o", "columns.xlsx")
    assert list(pd.read_excel("columns.xlsx")["name"]) == list(NEW)
    assert "being read" in pozzolan("inspect", "mixes.csv", "-o", "mixes.csv", "--force", code=2).err
