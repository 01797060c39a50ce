import json
import pickletools

import pytest
from pandas.testing import assert_frame_equal

from pozzolan import PozzolanError, PozzolanRegressor
from pozzolan.models.storage import load_model, save_model
from tests.fitted import CLASSIFIERS, REGRESSORS, fitted
from tests.simulated import concretes, graded

DATA = concretes(60)
MIXES = DATA.to_frame().head(4)


@pytest.fixture(scope="module")
def model():
    return fitted(DATA, *REGRESSORS)


def test_columns_are_found_by_name(model):
    mixes = MIXES.drop(columns="Strength (MPa)")
    shuffled = mixes[mixes.columns[::-1]].rename(columns=str.upper).astype(int)
    assert model.predict(shuffled).equals(model.predict(mixes))


def test_answers_keep_the_frames_index(model):
    assert model.predict(MIXES.set_axis(list("abcd"))).index.tolist() == list("abcd")


def test_a_warning_names_the_input_that_is_out_of_range(model):
    answer = model.predict(MIXES.assign(**{"Water (kg/m3)": 400}))
    assert answer["warning"].str.contains(r"Water \(kg/m3\) is outside the tested range").all()
    assert (model.predict(MIXES)["warning"] == "").all()


def test_a_strange_mix_of_ordinary_amounts_is_flagged_and_gets_a_wider_interval(model):
    strange = MIXES.head(1).assign(**DATA.to_frame().max().drop("Age (days)"))
    answers = model.predict(strange), model.predict(MIXES.head(1))
    assert "no tested mix is like this one" in answers[0]["warning"].item()
    widths = [((each["upper"] - each["lower"]) / each["prediction"] ** 0.5).item() for each in answers]
    assert widths[0] > widths[1]


@pytest.mark.parametrize(
    ("data", "families"), [(DATA, REGRESSORS), (graded(45, ("a", "b", "c")), CLASSIFIERS)]
)
def test_a_saved_model_predicts_the_same_and_pickles_no_class_of_ours(data, families, tmp_path):
    model = fitted(data, *families)
    save_model(model, tmp_path)
    assert_frame_equal(load_model(tmp_path).predict(data.to_frame()), model.predict(data.to_frame()))
    pickles = list(tmp_path.rglob("*.pkl"))
    assert pickles
    for path in pickles:
        assert not any("pozzolan" in str(word) for _, word, _ in pickletools.genops(path.read_bytes()))


def edit_manifest(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_under_other_libraries_a_model_loads_only_if_it_still_gives_its_answers(model, tmp_path):
    save_model(model, tmp_path)
    edit_manifest(tmp_path, libraries={"scikit-learn": "0.1"})
    assert load_model(tmp_path).estimate(DATA.X) == pytest.approx(model.estimate(DATA.X))
    edit_manifest(tmp_path, known_answers=[1.0] * 16)
    with pytest.raises(PozzolanError, match=r"pip install scikit-learn==0\.1"):
        load_model(tmp_path)


def test_a_newer_format_is_refused(model, tmp_path):
    save_model(model, tmp_path)
    edit_manifest(tmp_path, format_version=99)
    with pytest.raises(PozzolanError, match="newer Pozzolan"):
        load_model(tmp_path)


@pytest.mark.parametrize("family", REGRESSORS)
def test_strength_at_27_days_is_nearer_that_at_28_than_that_at_7(family):
    at_7, at_27, at_28 = fitted(DATA, family).estimate(concretes(1, (7, 27, 28), seed=3).X)
    assert abs(at_27 - at_28) < 0.2 * abs(at_28 - at_7)


def test_an_ingredient_that_the_model_lacks_is_named_where_it_is_used(model):
    warnings = model.predict(MIXES.assign(**{"Silica fume (kg/m3)": [40, 0, 0, 0]}))["warning"]
    assert warnings.tolist() == [
        "No tested mix has Silica fume (kg/m3), so its effect is from general knowledge.",
        *[""] * 3,
    ]


def test_the_age_may_have_another_header_and_unit(model):
    in_hours = MIXES.drop(columns="Age (days)").assign(**{"Prüfalter [h]": 24 * MIXES["Age (days)"]})
    assert_frame_equal(model.predict(in_hours), model.predict(MIXES))


def test_no_rows_is_a_clear_error(model):
    with pytest.raises(PozzolanError, match="no rows"):
        model.predict(MIXES.head(0))


def test_a_ratio_that_disagrees_with_the_masses_is_flagged(tmp_path):
    mixes = DATA.to_frame().iloc[:, :-1]
    mixes["w/c"] = (mixes["Water (kg/m3)"] / mixes["Cement (kg/m3)"]).round(2)
    save_model(PozzolanRegressor(families=["linear"], trials=1).fit(mixes, DATA.y).model_, tmp_path)
    model = load_model(tmp_path)
    assert (model.predict(mixes)["warning"] == "").all()
    stale = model.predict(mixes.assign(**{"w/c": mixes["w/c"] + 0.05}))
    assert stale["warning"].str.contains("w/c does not follow from").all()


def test_a_wide_row_is_answered_at_every_age_tested_yet_or_not(model):
    long = MIXES.head(2)
    wide = long.head(1).drop(columns=["Age (days)", "Strength (MPa)"]).set_axis(["a"])
    answers = model.predict(wide.assign(fc_7d=20, fc_28d=None))
    assert answers.index.tolist() == ["a", "a"] and answers["Age (days)"].tolist() == [7, 28]
    early = model.predict(long.assign(**{"Strength (MPa)": [20, None]}))
    assert answers["prediction"].tolist() == early["prediction"].tolist()
    assert early["prediction"][1] < model.predict(long)["prediction"][1] - 5  # 20 MPa is a weak start


def test_numbered_pairs_of_age_and_result_are_answered_each(model):
    mix = MIXES.head(1).drop(columns=["Age (days)", "Strength (MPa)"])
    pairs = mix.assign(**{"Age 1": 7, "Strength 1": 20, "Age 2": 28, "Strength 2": None})
    long = MIXES.head(2).assign(**{"Strength (MPa)": [20, None]})
    assert model.predict(pairs)["prediction"].tolist() == model.predict(long)["prediction"].tolist()


def test_a_match_is_named_by_the_user_and_shown_once(model, caplog):
    renamed = MIXES.rename(columns={"Slag (kg/m3)": "Silo 3"})
    for _ in range(2):
        assert_frame_equal(model.predict(renamed, columns={"Silo 3": "slag"}), model.predict(MIXES))
    assert caplog.messages == ["'Silo 3' is the model's 'Slag (kg/m3)', taken to be in kg/m3."]
