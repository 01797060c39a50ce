import numpy as np
import pandas as pd
import pytest

from pozzolan.errors import PozzolanError
from tests.data.tables import AGE, STRENGTH, compiled, ignored, mixes, roles, wide


def replicated(names, mean):
    frame = mixes()
    tests = frame.pop(STRENGTH).to_numpy()[:, None] * np.random.default_rng(0).normal(1, 0.05, (90, 3))
    frame[names] = tests.round(2)
    return frame.assign(**{mean: tests.mean(axis=1).round(2), "s": tests.std(axis=1, ddof=1).round(2)})


def test_other_results_stay_out_with_their_reasons():
    frame = mixes()
    others = {"Tensile strength": frame[STRENGTH] / 10, "SD": 1.5, "Strength (psi)": frame[STRENGTH] * 145}
    result = compiled(frame.assign(**others))
    assert result.inspection.target.name == STRENGTH
    assert ignored(result) == {
        "Tensile strength": "is another measured result (--input would use it)",
        "SD": "is the spread of a result",
        "Strength (psi)": "repeats the target",
    }


@pytest.mark.parametrize(
    ("names", "mean"),
    [
        (["Strength1 (MPa)", "Strength2 (MPa)", "Strength3 (MPa)"], "Strength (Mean)"),
        (["Compressive strength A", "Compressive strength B", "Compressive strength C"], "Xm"),
        (["P1", "P2", "P3"], "Compressive strength"),
        (["Cube 1", "Cube 2", "Cube 3"], "Average"),
    ],
)
def test_replicates_and_their_spread_stay_out_whatever_they_are_called(names, mean):
    result = compiled(replicated(names, mean))
    assert result.inspection.target.name == mean and set(ignored(result)) == {*names, "s"}


def test_replicates_with_no_mean_become_rows():
    result = compiled(replicated(["fc1", "fc2", "fc3"], "mean").drop(columns="mean"))
    assert (result.inspection.rows, result.inspection.mixes, list(ignored(result))) == (270, 30, ["s"])


def test_with_no_evident_target_the_candidates_are_listed():
    frame = mixes().rename(columns={STRENGTH: "Porosity"}).assign(Slump=range(50, 140))
    with pytest.raises(PozzolanError, match="'Porosity' or 'Slump' with --target"):
        compiled(frame)
    assert not compiled(frame, target="slump").dataset.schema.target.is_strength


def test_a_table_with_no_known_header_trains():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=["A", "B", "C", "T", "y"])
    assert roles(compiled(frame)) == dict.fromkeys("ABCT")


def test_naming_one_age_leaves_the_others_out():
    result = compiled(wide(), target="FC 28d")
    assert result.inspection.rows == 30 and result.dataset.schema.target.age == 28
    assert list(ignored(result)) == ["fc 7d (MPa)", "fc 90d (MPa)"] and AGE not in roles(result)


def test_an_early_result_can_be_an_input_without_changing_the_mixes():
    result = compiled(wide(), target="fc 28d", inputs=("fc 7d",))
    assert roles(result)["fc 7d (MPa)"] == "result"
    assert np.array_equal(result.dataset.mixes, compiled(wide(), target="fc 28d").dataset.mixes)


def test_classes():
    two = compiled(mixes().assign(Passed=[0.0, 1.0, 1.0] * 30), target="Passed")
    assert two.inspection.target.classes == {"0": 30, "1": 60} and two.dataset.y.dtype == np.int64
    words = compiled(mixes().assign(Grade=["low", "High", "high"] * 30), target="Grade")
    assert words.inspection.target.classes == {"High": 60, "low": 30}
    cut = compiled(mixes(), threshold=40).dataset
    assert cut.schema.target.classes == ("under 40", "40 or more")
    assert np.array_equal(cut.y, mixes()[STRENGTH] >= 40)


def test_an_earlier_prediction_is_never_an_input():
    added = {"prediction": 40.5, "lower": 35.5, "upper": 45.5, "warning": "far"}
    assert list(ignored(compiled(mixes().assign(**added)))) == list(added)


def test_a_column_that_matches_a_spread_in_a_few_rows_is_no_spread():
    frame = mixes().assign(**{"Fibre length (mm)": np.repeat([6.0, 12.0, 6.0], 30)})
    for name, value in {"Slump 1 (mm)": 100, "Slump 2 (mm)": 106}.items():
        frame.loc[:4, name] = value
    assert "Fibre length (mm)" not in ignored(compiled(frame))
