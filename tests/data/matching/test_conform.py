import numpy as np
import pytest

from pozzolan.data.matching.conform import conform, measured
from pozzolan.data.reading import from_frame, read_table
from pozzolan.errors import PozzolanError
from tests.data.tables import AGE, CEMENT, SLAG, STRENGTH, WATER, compiled, mixes
from tests.simulated import SCHEMA, concretes

X = concretes(4).X


def conformed(frame, schema=SCHEMA):
    return conform(from_frame(frame, "new.csv"), schema)


def test_order_case_spacing_and_extra_columns_do_not_matter():
    frame = mixes(4).assign(Notes="cast late").iloc[:, ::-1]
    for rename in (str.upper, lambda name: name.replace(" ", ""), lambda name: name.split()[0].lower()):
        values, warnings = conformed(frame.rename(columns=rename))
        assert np.array_equal(values, X) and set(warnings) == {""}


def test_units_in_headers_are_converted():
    frame = mixes(4).rename(columns={CEMENT: "cement_lb_yd3", AGE: "Age (h)", STRENGTH: "Strength (psi)"})
    assert conformed(frame)[0] == pytest.approx(X * [0.593276, 1, 1, 1, 1, 1 / 24], rel=1e-5)
    assert measured(from_frame(frame), SCHEMA) == pytest.approx(concretes(4).y / 145.0377)


def test_a_row_of_units_is_converted(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("Cement,Slag,Water,Sand,Gravel,Age\nlb/yd3,kg,kg,kg,kg,d\n1000,0,180,800,1000,28\n")
    assert conform(read_table(path), SCHEMA)[0][0] == pytest.approx([593.276, 0, 180, 800, 1000, 28])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.drop(columns=CEMENT), r"new.csv has no column 'Cement \(kg/m3\)'"),
        (lambda f: f.rename(columns={CEMENT: "Cemnt"}), "Did you mean 'Cemnt'"),
        (lambda f: f.rename(columns={WATER: "Water (absorbed)"}), "'absorbed' is not understood"),
        (lambda f: f.rename(columns={SLAG: "Slag (%)"}), "% cannot be converted to the model's kg/m3"),
        (lambda f: f.rename(columns={SLAG: "slag"}).assign(SLAG=1), "'slag' and 'SLAG', and any could be"),
        (lambda f: f.assign(**{WATER: [180, 175, "abc"]}), r"row 3, column 'Water \(kg/m3\)': 'abc' is not"),
        (lambda f: f.assign(**{SLAG: [0, -5, 0]}), r"row 2, column 'Slag \(kg/m3\)': -5 is negative"),
        (lambda f: f.assign(**{SLAG: [0, np.inf, 0]}), "row 2.*Slag"),
    ],
)
def test_bad_rows_are_named(change, message):
    with pytest.raises(PozzolanError, match=message):
        conformed(change(mixes(1)))


def test_blanks_predict_with_a_warning():
    frame = mixes(1)
    frame.loc[1, [SLAG, WATER]] = np.nan
    values, warnings = conformed(frame)
    assert values[1, 1] == 0 and np.isnan(values[1, 2])
    assert list(warnings) == ["", f"{SLAG} is blank, taken as 0. {WATER} is blank, taken as missing. ", ""]


@pytest.mark.parametrize("code", [-1, -999])
def test_a_missing_code_holds_in_training_and_in_prediction(code):
    frame = mixes()
    frame.loc[0, SLAG] = code
    result = compiled(frame)
    values, warnings = conformed(frame, result.dataset.schema)
    assert len(result.dataset) == 90 and np.isnan(result.dataset.X[0, 1]) and np.isnan(values[0, 1])
    assert f"{code}" in warnings[0] and any(f"{code} is taken" in note for note in result.inspection.notes)


def test_an_unseen_category_is_named():
    schema = compiled(mixes(4).assign(**{"Fibre type": ["Hooked"] * 6 + ["Crimped"] * 6})).dataset.schema
    values, warnings = conformed(mixes(1).assign(**{"Fibre type": ["HOOKED", "Twisted", None]}), schema)
    assert np.array_equal(values[:, -1], [1, np.nan, np.nan], equal_nan=True)
    assert list(warnings[:2]) == ["", "Fibre type 'Twisted' was not seen in training. "]


def test_measured_classes():
    schema = compiled(mixes(), threshold=40).dataset.schema
    positions = measured(from_frame(mixes(1).assign(**{STRENGTH: [39.9, 40, None]})), schema)
    assert np.array_equal(positions, [0, 1, np.nan], equal_nan=True)
    schema = compiled(mixes(2).assign(Healed=["yes", "no"] * 3), target="healed").dataset.schema
    assert list(measured(from_frame(mixes(1).assign(Healed=["no", "Yes", "no"])), schema)) == [0, 1, 0]
    with pytest.raises(PozzolanError, match=r"row 2.*'partly' is not one of the classes"):
        measured(from_frame(mixes(1).assign(Healed=["no", "partly", "no"])), schema)
