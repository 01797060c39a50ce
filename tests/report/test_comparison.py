"""The families side by side, and against formulas."""

from dataclasses import replace

import numpy as np
import pytest

from pozzolan.evaluation.laws import Formula
from pozzolan.report import accuracy, comparison, leaderboard, rivals
from pozzolan.report.methods import methods


@pytest.mark.parametrize("name", ["strength", "bare"], ids=["one outer fold", "five"])
def test_predictions_give_the_stored_scores_which_the_panels_show(exhibits, evidence, name):
    found, entries = exhibits(comparison, name), evidence(name).evaluation.leaderboard
    rows, panels = found["predictions"].table, found["predictions"].figure.axes
    assert rows["Row"].nunique() == len(evidence(name).data) and len(found["comparison"].table) == 3 * len(
        entries
    )
    for entry, family, panel in zip(entries, rows.columns[3:], panels, strict=True):
        squares = ((rows[family] - rows["Measured"]) ** 2).groupby(rows["Used for"]).mean()
        assert list(squares**0.5) == pytest.approx([entry.test["rmse"], entry.train["rmse"]], rel=0.005)
        assert f"Test {entry.test['r2']:.3f}" in panel.texts[0].get_text()
    assert "fitted again" not in found["predictions"].caption


def test_refits_that_differ_from_the_stored_scores_say_so(evidence):
    found = evidence("bare").by_family()
    other = replace(found, test={name: 1.2 * each for name, each in found.test.items()})
    assert "fitted again" in replace(evidence("bare"), by_family=lambda: other).about_refits


def test_classes_are_predicted_by_name(exhibits, evidence):
    rows = exhibits(comparison, "grade")["predictions"].table.query("`Used for` == 'Test'")
    assert np.mean(rows["Linear"] == rows["Measured"]) == pytest.approx(
        evidence("grade").evaluation.test["accuracy"]
    )


def test_each_setting_has_its_range_and_its_choice(exhibits, evidence):
    table = exhibits(comparison, "strength")["settings"].table.set_index(["Family", "Setting"])
    chosen = evidence("strength").tuning.served.candidates["svm"].settings["C"]
    assert table["Range"]["SVM", "C"] == "0.1 to 100, log scale"
    assert float(table["Chosen"]["SVM", "C"]) == pytest.approx(chosen, rel=0.005)
    assert " or " in table["Range"]["XGBoost", "n_estimators"]


def test_every_pair_is_tested_and_the_laws_are_rivals(exhibits, evidence):
    found, count = exhibits(rivals, "strength"), len(evidence("strength").evaluation.leaderboard)
    pairs = found["paired_tests"].table
    assert len(pairs) == count * (count - 1) / 2 and (pairs.iloc[:, 2] <= pairs.iloc[:, 3]).all()
    assert found["paired_tests"].caption.startswith(f"{pairs['Ahead'][0]} has the lowest test RMSE. It is")
    assert list(found["formulas"].table["Predictor"]) == ["The model", "Abrams' law", "Bolomey's law"]
    assert not exhibits(rivals, "bare") and "Holm" not in methods(evidence("bare"))


def test_a_formula_with_gaps_is_compared_on_its_own_rows(evidence):
    known = evidence("bare")
    exact = known.evaluation.held_out.measured.copy()
    exact[:4] = np.nan
    [found] = rivals.exhibits(
        replace(known, formulas={"Code": Formula(exact), "None": Formula(exact * np.nan)})
    )
    assert list(found.table["Rows"]) == [30, 26, 26] and found.table["RMSE"].iloc[-1] == 0
    assert (
        found.caption.startswith("The model is clearly worse than Code.") and "value of None" in found.caption
    )


def test_the_models_score_has_its_own_row_where_the_folds_chose_otherwise(evidence):
    known = evidence("bare")
    own = known.evaluation.test
    other = replace(known, evaluation=known.evaluation.replace(test=own | {"rmse": 2 * own["rmse"]}))
    board = leaderboard.leaderboard(other)
    assert dict(zip(board["Family"], board["Test RMSE"], strict=True)) == {
        "The model": 2 * own["rmse"],
        "Linear": own["rmse"],
    }
    assert list(leaderboard.leaderboard(known)["Family"]) == ["Linear (winner)"]


def test_a_constant_baseline_ranks_nothing(exhibits):
    for name, metric, value in [("grade", "ROC AUC", 0.5), ("bare", "Pearson r²", 0)]:
        assert exhibits(accuracy, name)["scores"].table.set_index("Metric")["Baseline"][metric] == value


def test_only_the_libraries_of_the_tuned_families_are_cited(evidence):
    assert "xgboost" in methods(evidence("strength")) and "boost" not in methods(evidence("bare"))
