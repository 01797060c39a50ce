import sys

import numpy as np
import pytest
import shap
from matplotlib import pyplot

import pozzolan
from pozzolan.api.explain import explain_table
from pozzolan.data.reading import from_frame
from pozzolan.listener import Listener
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
    assert np.allclose(values.sum(axis=1), model.predict(mixes)["prediction"], 0, 0.00501)
    assert "Sand" in table["warning"][3]


@pytest.mark.parametrize("classes", [("low", "high"), ("low", "middling", "high")])
def test_the_predicted_class_is_the_one_explained(classes):
    model = fitted(graded(classes=classes), "linear")
    explained = explain_table(model, from_frame(model.data.to_frame()), Listener())
    assert set(explained.table["prediction"]) == set(classes)
    assert [row.label for row in explained.rows] == list(explained.table["prediction"])
    assert np.allclose(
        explained.table.filter(like="SHAP").sum(axis=1), explained.table["probability"], 0, 6e-5
    )


@pytest.mark.parametrize("families", [("linear",), ("xgboost", "svm"), ("gaussian_process",)], ids="+".join)
@pytest.mark.parametrize(("mixes", "share"), [(10, 0.05), (40, 0.08)], ids=["same background", "all rows"])
def test_single_rows_agree_with_the_shap_packages_exact_values(families, mixes, share):
    """No value is further off than this share of its row's summed absolute values."""
    data, new = concretes(mixes), concretes(4, seed=1)
    model = fitted(data, *families)
    exact = shap.ExactExplainer(model.estimate, shap.maskers.Independent(data.X, max_samples=len(data)))(
        new.X
    )
    ours = pozzolan.shap_values(model, new.to_frame())
    errors = np.abs(ours.values - exact.values).max(axis=1) / np.abs(exact.values).sum(axis=1)
    assert errors.max() < share
    assert ours.base_values + ours.values.sum(axis=1) == pytest.approx(model.estimate(new.X))


@pytest.mark.parametrize("classes", [None, ("low", "high"), ("low", "middling", "high")])
def test_the_shap_packages_own_plots_work(classes):
    model = fitted(graded(30, classes) if classes else concretes(10), "linear")
    values = pozzolan.shap_values(model)
    assert values.base_values + values.values.sum(axis=1) == pytest.approx(model.estimate(model.data.X))
    if classes:
        assert list(values.output_names) == list(classes)
        values = values[:, :, 0]
    pyplot.switch_backend("agg")
    for plot, part in [
        (shap.plots.beeswarm, values),
        (shap.plots.bar, values),
        (shap.plots.waterfall, values[0]),
        (shap.plots.scatter, values[:, model.schema.names[0]]),
    ]:
        plot(part, show=False)
        texts = [text.get_text() for text in pyplot.gcf().findobj(pyplot.Text)]
        pyplot.close("all")
        assert any(model.schema.names[0] in text for text in texts)


def test_without_the_shap_package_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "shap", None)
    with pytest.raises(pozzolan.PozzolanError, match="pip install shap"):
        pozzolan.shap_values(fitted(concretes(10), "linear"))


def test_values_add_up_with_a_material_that_training_had_no_column_for():
    model = fitted(concretes(20, (28,)), "gaussian_process")
    mixes = concretes(2, (28,), seed=1).to_frame().assign(**{"Fly ash (kg/m3)": [0, 140]})
    table = explain_table(model, from_frame(mixes), Listener()).table
    assert np.allclose(table.filter(like="SHAP").sum(axis=1), table["prediction"], 0, 0.02)
    assert abs(table["SHAP base"].diff()[1]) > 1
    values = pozzolan.shap_values(model, mixes)
    assert values.base_values + values.values.sum(axis=1) == pytest.approx(model.predict(mixes)["prediction"])
