import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pozzolan.models.storage import save_model
from pozzolan.tracking.registry import MODEL
from tests.fitted import fitted
from tests.simulated import concretes


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(fitted(concretes(20), "linear"), Path("model", MODEL))
    Path("model", "MLmodel").touch()
    concretes(1, seed=1).to_frame().to_csv("new.csv", index=False)


def test_explain_prints_values_and_draws_each_row(pozzolan):
    table = pd.read_csv(io.StringIO(pozzolan("explain", "model", "new.csv").out))
    assert np.allclose(table.filter(like="SHAP").sum(axis=1), table["prediction"], 0, 0.00501)
    assert len(list(Path("reports/new_waterfalls").glob("row_?.png"))) == 3


def test_plots_go_beside_the_output_and_replace_earlier_ones(pozzolan):
    pozzolan("explain", "model", "new.csv", "-o", "out/why.csv", "--plots", 2)
    said = pozzolan("explain", "model", "new.csv", "-o", "out/why.csv", "--plots", 1)
    assert "1 of the 3 rows" in said.err and len(pd.read_csv("out/why.csv")) == 3
    assert [path.name for path in Path("out/why_waterfalls").iterdir()] == ["row_1.png"]


def test_a_missing_column_is_named_and_the_input_is_never_overwritten(pozzolan):
    assert "not an earlier output" in pozzolan("explain", "model", "new.csv", "-o", "new.csv", code=2).err
    pd.read_csv("new.csv").drop(columns="Water (kg/m3)").to_csv("dry.csv", index=False)
    assert "Water" in pozzolan("explain", "model", "dry.csv", code=2).err
