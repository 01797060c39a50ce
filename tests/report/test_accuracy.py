import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from pozzolan.report import accuracy


def test_each_level_says_how_it_was_measured(exhibits, evidence):
    levels = exhibits(accuracy, "strength")["strictness"].table.set_index("Held out")
    assert list(levels.index) == [
        "Random rows (leaky)",
        "Unseen mixes",
        "A new base concrete",
        "A new source",
    ]
    assert list(levels["Method"].str.startswith("The test")) == [False, True, False, False]
    rmse, evaluation = levels["RMSE (MPa)"], evidence("strength").evaluation
    assert rmse["Unseen mixes"] == evaluation.test["rmse"]
    assert rmse["A new source"] == evaluation.stricter["new_source"].scores["rmse"]
    # Each base is there twice with the same results, so rows at random give them away.
    assert rmse["Random rows (leaky)"] < rmse["A new base concrete"]


def test_a_leaky_test_is_called_so_and_missing_levels_say_why(exhibits):
    found = exhibits(accuracy, "leaky")
    assert found["scores"].title == "Scores on random rows (leaky)"
    assert list(found["strictness"].table["Method"].str.startswith("The test")) == [True, False]
    assert "--source" in found["strictness"].caption and "base concrete needs" in found["strictness"].caption


@pytest.mark.parametrize("name", ["strength", "bare"])
def test_the_taylor_diagram_agrees_with_the_leaderboard(exhibits, evidence, name):
    evaluation = evidence(name).evaluation
    points, spread = exhibits(accuracy, name)["taylor"].table, evaluation.held_out.measured.std()
    for entry, (_, r, deviation) in zip(evaluation.leaderboard, points.to_numpy(), strict=True):
        distance = np.sqrt(spread**2 + deviation**2 - 2 * spread * deviation * r)
        assert np.hypot(distance, entry.test["bias"]) == pytest.approx(entry.test["rmse"])


def test_predictions_errors_and_bands_are_the_held_out_rows(exhibits, evidence):
    found, held_out = exhibits(accuracy, "strength"), evidence("strength").evaluation.held_out
    x, y = found["predicted"].figure.axes[0].collections[0].get_offsets().T
    assert np.array_equal(x, held_out.measured) and np.array_equal(y, held_out.predicted)
    assert f"mean of {np.mean(x / y):.3f}" in found["predicted"].caption
    label, rows, _ = found["error_bands"].table.iloc[0]
    assert rows == np.sum(np.abs(x - y) < float(label.removeprefix("under ")))
    assert found["error_bands"].table["Rows"].sum() == len(found["errors"].table) == len(x)


def test_ratios_are_left_out_for_a_target_of_either_sign(exhibits):
    predicted = exhibits(accuracy, "bare")["predicted"]
    assert "Measured/predicted" not in predicted.caption and len(predicted.figure.axes[0].lines) == 1


def test_classes_agree_with_scikit_learn(exhibits, evidence):
    found, held_out = exhibits(accuracy, "grade"), evidence("grade").evaluation.held_out
    pair = held_out.measured, held_out.predicted.argmax(axis=1)
    assert np.array_equal(found["confusion"].table.iloc[:, 1:], confusion_matrix(*pair))
    ours = found["by_class"].table[["Precision", "Recall", "F1", "Rows"]].T
    assert np.allclose(ours, precision_recall_fscore_support(*pair))
    assert "taylor" not in found and len(found["folds"].table) == 5
