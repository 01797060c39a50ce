import numpy as np
import pytest

from pozzolan.data.matching.conform import conform, measured
from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.reading import from_frame
from pozzolan.errors import PozzolanError
from tests.data.tables import AGE, SLAG, STRENGTH, compiled, findings, mixes, roles, wide

AMERICAN = [
    "OPC (pcy)",
    "GGBS (pcy)",
    "Mix water (pcy)",
    "Fine agg (pcy)",
    "Stone (pcy)",
    "Time (h)",
    "f'c (psi)",
]


def american():
    return (mixes(seed=1) * [*[1.685555] * 5, 24, 145.0377]).set_axis(AMERICAN, axis=1).iloc[:, ::-1]


def read_back(schema, *frames):
    tables = [lengthen(from_frame(frame), schema, only_results=True) for frame in frames]
    return np.vstack([conform(t, schema)[0] for t in tables]), np.hstack(
        [measured(t, schema) for t in tables]
    )


@pytest.mark.parametrize(
    "header", ["fc {}d (MPa)", "{}-day strength", "fc{}", "R{}", "{} days", "Day {}", "{}"]
)
def test_a_column_per_age_becomes_a_row_per_age(header):
    data, long = compiled(wide(header=header)).dataset, compiled(mixes()).dataset
    assert data.schema.inputs == long.schema.inputs and data.schema.target.unit == "MPa"
    assert all(map(np.array_equal, (data.X, data.y, data.mixes), (long.X, long.y, long.mixes)))
    assert list(data.origins[2:4]) == ["a.csv:1", "a.csv:2"]


def test_a_wide_file_is_scored_at_the_ages_it_has_or_else_at_all():
    frame = wide()
    schema = compiled(frame).dataset.schema
    frame.iloc[0, -3:] = frame.iloc[1, -1] = np.nan
    table = lengthen(from_frame(frame[:2]), schema, only_results=True)
    assert list(table.values[AGE]) == [7, 28, 90, 7, 28] and list(table.text.index) == [1, 1, 1, 2, 2]
    assert findings(compiled(frame), "no_target")[0].rows == ("a.csv:1",)
    long = from_frame(mixes())
    assert lengthen(long, schema) is long


def test_files_become_one_table_in_the_first_ones_names_and_units():
    data = compiled(mixes(), american()).dataset
    assert data.schema.names == list(mixes())[:-1] and data.origins[90] == "b.csv:1"
    assert data.to_frame()[90:].to_numpy() == pytest.approx(mixes(seed=1).to_numpy(), rel=1e-5)
    X, y = read_back(data.schema, mixes(), american())
    assert pytest.approx(data.X) == X and y == pytest.approx(data.y)


def test_a_mix_copied_into_another_unit_is_still_one_mix():
    assert compiled(mixes(seed=1), american().round()).inspection.mixes == 30


def test_wide_long_and_single_age_files_merge():
    single = mixes(ages=(56,), seed=2).drop(columns=[AGE, SLAG]).rename(columns={STRENGTH: "fc56"})
    data = compiled(wide(), american(), single).dataset
    assert len(data) == 210 and set(data.X[180:, data.schema.age]) == {56} and not data.X[180:, 1].any()
    X, y = read_back(data.schema, wide(), american(), single)
    assert pytest.approx(data.X) == X and y == pytest.approx(data.y)


def test_different_additions_are_not_taken_for_one():
    result = compiled(mixes().rename(columns={SLAG: "Metakaolin"}), mixes().rename(columns={SLAG: "RHA"}))
    assert {"Metakaolin", "RHA"} <= set(roles(result))


def test_units_that_cannot_be_converted_stop_the_merge():
    with pytest.raises(PozzolanError, match=r"'Slag \(%\)' of b.csv is in %.*--unit"):
        compiled(mixes(), mixes().rename(columns={SLAG: "Slag (%)"}))


def test_cubes_and_cylinders_from_different_files_stay_apart():
    cubes, cylinders = (
        mixes().rename(columns={STRENGTH: f"{shape} strength"}) for shape in ("Cube", "Cylinder")
    )
    data = compiled(cubes, cylinders).dataset
    assert data.schema.inputs[-1].categories == ("cube", "cylinder") and data.schema.target.specimen is None
    assert compiled(cubes).dataset.schema.target.specimen == "cube"
    assert np.array_equal(read_back(data.schema, cubes, cylinders)[0], data.X)


def test_strengths_are_converted_to_the_standard_cylinder():
    frame = mixes(4, ages=(28,)).assign(
        Shape=["Cube", "cubo", "Prism", "Cyl."], **{STRENGTH: [50, 70, 50, 50.5]}
    )
    data = compiled(frame, to_cylinder=True).dataset
    assert data.y == pytest.approx([40, 63, 48, 50.5]) and data.schema.target.specimen == "cylinder"
    assert "Shape" not in data.schema.names and read_back(data.schema, frame)[1] == pytest.approx(data.y)
    cubes = compiled(
        frame.drop(columns="Shape"), to_cylinder=True, specimen="cube", cylinder_factors={"cube": 0.7}
    )
    assert cubes.dataset.y[0] == pytest.approx(35)
    with pytest.raises(PozzolanError, match="row 4: the specimen 'core'"):
        compiled(frame.replace("Cyl.", "core"), to_cylinder=True)


def test_a_file_without_the_target_is_not_merged_by_another_result():
    with pytest.raises(PozzolanError, match=r"b.csv has no result like 'Slump'"):
        compiled(mixes().assign(Slump=range(50, 140)), mixes(), target="Slump")
