import numpy as np
import pytest

from pozzolan.api.explain import explain_table
from pozzolan.data.reading import from_frame
from pozzolan.stages.listener import Listener
from tests.fitted import fitted
from tests.simulated import concretes, graded


def test_values_add_up_to_the_prediction_whatever_the_files_order_and_units():
    model = fitted(concretes(40), "linear")
    mixes = concretes(50, seed=1).to_frame().iloc[:, ::-1]
    mixes["Age (weeks)"] = mixes.pop("Age (days)") / 7
    mixes.loc[3, "Sand (kg/m3)"] = np.nan
    table = explain_table(model, from_frame(mixes), Listener()).table
    values = table.filter(like="SHAP")
    assert list(values) == ["SHAP base", *(f"SHAP {name}" for name in model.schema.names)]
    assert np.allclose(values.sum(axis=1), model.predict(mixes)["prediction"])
    assert "Sand" in table["warning"][3]


@pytest.mark.parametrize("classes", [("low", "high"), ("low", "middling", "high")])
def test_the_predicted_class_is_the_one_explained(classes):
    model = fitted(graded(classes=classes), "linear")
    explained = explain_table(model, from_frame(model.data.to_frame()), Listener())
    assert set(explained.table["prediction"]) == set(classes)
    assert [row.label for row in explained.rows] == list(explained.table["prediction"])
    assert np.allclose(explained.table.filter(like="SHAP").sum(axis=1), explained.table["probability"])
