import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pozzolan.data.compiling import compile_files, compile_tables
from pozzolan.data.dataset import Dataset
from pozzolan.data.matching.conform import conform, measured
from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.reading import from_frame, read_table
from pozzolan.data.spec import DataSpec
from pozzolan.errors import PozzolanError
from tests.data.tables import (
    AGE,
    CEMENT,
    GRAVEL,
    SLAG,
    STRENGTH,
    WATER,
    compiled,
    findings,
    ignored,
    mixes,
    roles,
)


def test_a_file_becomes_a_dataset_that_remembers_its_lines(tmp_path):
    (tmp_path / "lab.csv").write_text(
        "Mix,Study,Cement,Slag,Water,Sand,Gravel,fc\n"
        'M1,Kou,350,,175,780,"1,108",41.5\n'
        ",,,,,,,\n"
        "M2,Kou,280,70,,790,1040,38\n"
        "M3,Poon,300,50,180,800,1000,\n"
        "M4,Poon,400,0,170,760,1020,52\n"
    )
    result = compile_files(DataSpec(files=("lab.csv",), source="study"), tmp_path)
    data = result.dataset
    assert np.array_equal(
        data.X[:2], [[350, 0, 175, 780, 1108], [280, 70, np.nan, 790, 1040]], equal_nan=True
    )
    assert list(data.origins) == ["lab.csv:2", "lab.csv:4", "lab.csv:6"]
    assert list(data.sources) == ["Kou", "Kou", "Poon"] and result.paths == (tmp_path / "lab.csv",)
    assert findings(result, "no_target")[0].rows == ("lab.csv:5",)
    assert any("'Slag' is blank in 1 of 3 rows" in note for note in result.inspection.notes)
    target = json.loads(result.inspection.model_dump_json())["target"]
    assert (target["unit"], target["min"], target["mean"]) == ("MPa", 38, pytest.approx(131.5 / 3))
    data.save(tmp_path)
    assert Dataset.load(tmp_path).digest == data.digest


def test_files_of_one_name_are_told_apart(tmp_path):
    for folder in ("may", "june"):
        (tmp_path / folder).mkdir()
        mixes(2).to_csv(tmp_path / folder / "lab.csv", index=False)
    data = compile_files(DataSpec(files=("may/lab.csv", "june/lab.csv")), tmp_path).dataset
    assert list(data.origins[[0, 6]]) == ["may/lab.csv:2", "june/lab.csv:2"]


def test_the_bundled_table_has_315_mixes(tmp_path):
    inspection = compile_files(DataSpec(files=("public:hpc",)), tmp_path).inspection
    assert (inspection.rows, inspection.mixes) == (1030, 315)


def test_one_mixs_targets_change_nothing_else():
    frame = mixes()
    before = compiled(frame).dataset
    frame.loc[:17, STRENGTH] = np.tile([900, 5, 1], 6)
    after = compiled(frame).dataset
    assert after.take(np.arange(-72, 0)).digest == before.take(np.arange(-72, 0)).digest


def test_every_decision_can_be_overridden():
    frame = mixes().assign(Slump=np.repeat(range(60, 90), 3), Strain=np.repeat([2, 12, 3], 30), Q=-1.0)
    result = compiled(
        frame,
        ignore=("gravel",),
        inputs=("strain",),
        roles={"slump": None, "q": "filler"},
        units={"cement": "lbs/cy"},
        categories=("strain",),
        blank_is_zero={"slag": False},
        missing_codes={"q": None},
        keep_impossible=True,
    )
    columns = {column.name: column for column in result.dataset.schema.inputs}
    assert list(ignored(result)) == ["Gravel (kg/m3)"] and roles(result)["Slump"] is None
    assert columns[CEMENT].unit == "lb/yd3" and not columns[SLAG].blank_is_zero
    assert columns["Strain"].categories == ("2", "3", "12")
    assert columns["Q"].role == "filler" and set(result.dataset.X[:, -1]) == {-1}


def test_rows_are_filtered():
    frame = mixes().assign(Lab=np.repeat(["North", "South", "East"], 30))
    where = {"age": {"only": [28, 90]}, "lab": {"without": ["east"]}, "cement": {"min": 300, "max": 450}}
    kept = frame[(frame[AGE] > 7) & (frame.Lab != "East") & frame[CEMENT].between(300, 450)]
    assert list(compiled(frame, where=where).dataset.y) == list(kept[STRENGTH])


def test_text_in_a_number_is_named_until_it_is_listed_as_missing():
    frame = mixes().astype({WATER: object})
    frame.loc[6, WATER] = "spilt"
    with pytest.raises(
        PozzolanError, match=r"a.csv, row 7, column 'Water \(kg/m3\)': 'spilt'.*missing_words"
    ):
        compiled(frame)
    assert np.isnan(compiled(frame, missing_words=("Spilt",)).dataset.X[6, 2])


def test_unknown_text_is_a_category_unless_it_names_each_mix():
    result = compiled(mixes().assign(Quarry=np.repeat(["a", "b"], 45), Tag=[f"k{i // 3}" for i in range(90)]))
    assert result.dataset.schema.inputs[-1].categories == ("a", "b") and list(ignored(result)) == ["Tag"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "Strenght"}, r"--target. Did you mean 'Strength \(MPa\)'"),
        ({"ignore": ("Gravle",)}, r"--ignore names 'Gravle'.*Did you mean 'Gravel"),
        ({"mix": "Batch"}, "--mix names 'Batch'.*The columns are"),
        ({"target": "strength", "inputs": ("strength",)}, "only one of --target, --input and --ignore"),
        ({"ignore": ("cement", "slag", "water", "sand", "gravel", "age")}, "no column to predict"),
        ({"where": {"age": {"min": 100}}}, "No row of a.csv is left"),
        ({"threshold": 500}, "leaves one class empty"),
        ({"to_cylinder": True}, "`specimen`"),
        ({"roles": {"slag": "age", "age": "age"}}, "are each the age"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(PozzolanError, match=message):
        compiled(mixes(), **options)


HEADERS = [*mixes(1), "FA", "w/c", "fc7", "fc28", "fc1", "fc2", "Specimen", "Source", "Slump", "x", "Mix"]
CELLS = st.sampled_from(
    [[0, 1], [-1, 0, 7, 28, 350.5, None], [None], ["cube", "b", None], [20, 41.5, 60, 700]]
)


@st.composite
def odd_tables(draw):
    rows = draw(st.integers(1, 12))
    headers = draw(st.lists(st.sampled_from(HEADERS), min_size=1, max_size=9, unique=True))
    columns = (draw(st.lists(st.sampled_from(draw(CELLS)), min_size=rows, max_size=rows)) for _ in headers)
    return pd.DataFrame(dict(zip(headers, columns, strict=True)))


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@given(st.lists(odd_tables(), min_size=1, max_size=2))
def test_any_table_compiles_or_is_refused_in_words(frames):
    try:
        result = compile_tables([from_frame(f, f"{i}.csv") for i, f in enumerate(frames)], DataSpec(files=()))
    except PozzolanError:
        return
    assert len(result.dataset) <= json.loads(result.inspection.model_dump_json())["rows"]
    assert np.isfinite(result.dataset.y).all()


def test_real_files_read_as_their_authors_meant(mirror):
    folder = mirror.parent / "inputs"
    for expected in json.loads((folder / "expected.json").read_text()):
        named = compile_files(
            DataSpec(files=(expected["file"],), target=expected["target"]), folder
        ).inspection
        assert (named.rows, round(named.target.mean, 2)) == (expected["rows"], expected["mean"])
        result = compile_files(DataSpec(files=(expected["file"],)), folder)
        data = result.dataset
        assert data.schema.target.name == named.target.name or data.schema.target.gathered
        assert compile_files(result.spec, folder).dataset.digest == data.digest
        table = lengthen(read_table(result.paths[0]), data.schema)
        trained = np.isin(measured(table, data.schema), data.y)
        assert np.array_equal(conform(table, data.schema)[0][trained], data.X, equal_nan=True)


@pytest.mark.parametrize("name", ["hpc", "boxcrete", "sfrc", "uhpc"])
def test_mixes_are_those_of_the_panel(mirror, name):
    path = mirror.parent / "panel" / f"{name}.csv"
    found = compile_files(DataSpec(files=(path.name,)), path.parent).dataset.mixes
    given = pd.read_csv(path).mix
    assert (pd.Series(found).groupby(given).nunique() == 1).all()
    assert len(set(found)) >= 0.99 * given.nunique()


@pytest.mark.parametrize("folder", ["panel", "labs", "campaigns"])
def test_clean_tables_raise_no_doubt(mirror, folder):
    paths = sorted((mirror.parent / folder).glob("*.csv"))
    assert paths and not any(
        compile_files(DataSpec(files=(p.name,)), p.parent).inspection.doubts for p in paths
    )


def test_a_share_that_wobbles_does_not_split_a_mix():
    frame = mixes(ages=(28, 28))
    frame["Rubber (kg/m3)"] = np.repeat(np.arange(30) * 5 + 10, 2)
    frame["rubber_pct"] = (np.sqrt(frame["Rubber (kg/m3)"]) + np.tile([0, 0.02], 30)).round(2)
    assert compiled(frame).inspection.mixes == 30


def test_an_unknown_measurement_does_not_split_a_mix_but_a_chosen_level_does():
    frame = mixes(ages=(28, 28))
    measured = compiled(frame.assign(Da=np.random.default_rng(0).uniform(1, 30, 60).round(2)))
    assert measured.inspection.mixes == 30
    sized = {
        "Max aggregate size (mm)": np.tile([10, 20], 30),
        STRENGTH: frame[STRENGTH] * np.tile([1, 1.3], 30),
    }
    assert compiled(frame.assign(**sized)).inspection.mixes == 60


def test_flags_and_fractions_are_not_amounts():
    frame = mixes().assign(Has_SF=np.repeat([0, 1], 45), Clinker=np.repeat([0.35, 0.8, 1], 30))
    assert [roles(compiled(frame))[name] for name in ("Has_SF", "Clinker")] == [None, None]


def test_a_heated_strength_is_the_target_and_other_results_are_left_out():
    frame = mixes().rename(columns={STRENGTH: "Residual compressive strength (MPa)"})
    others = {"%No": range(1, 91), "Crack number": 3, "Diffusion coefficient": 7.5}
    result = compiled(frame.assign(**others, **{"Holding time (h)": np.tile([1, 2], 45)}))
    assert result.inspection.target.name == "Residual compressive strength (MPa)"
    assert (set(ignored(result)), roles(result)["Holding time (h)"]) == (set(others), "condition")


def test_the_volume_is_not_judged_without_an_unrecognised_mass():
    assert not findings(compiled(mixes().rename(columns={GRAVEL: "OPS (kg/m3)"})), "volume")
