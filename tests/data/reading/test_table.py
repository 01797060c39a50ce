import json

import numpy as np
import pandas as pd
import pytest

from pozzolan.data.reading import from_frame, read_table


def test_a_numeric_frame():
    frame = pd.DataFrame({" Fly  ash": [1.5, np.nan], "Age": pd.array([28, None], "Int64")}, index=[9, 9])
    table = from_frame(frame)
    assert table.values.loc[1].to_dict() == {"Fly ash": 1.5, "Age": 28}
    assert set(table.values.dtypes) == {np.dtype(float)}
    assert table.text.to_numpy().tolist() == [["1.5", "28"], ["", ""]]


def test_a_frame_and_its_files_read_alike(tmp_path):
    frame = pd.DataFrame(
        {
            "Mix": ["007", "B", None],
            "Cement": [350, 400, 420],
            "w/c": ["0,45", "-", "0,5"],
            "fc": [30.5, None, 2],
        }
    )
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    expected = from_frame(frame).values
    assert expected["w/c"].dropna().tolist() == [0.45, 0.5]
    for path in tmp_path.iterdir():
        table = read_table(path)
        pd.testing.assert_frame_equal(table.values.set_axis(expected.index), expected)
        assert table.text["Mix"].tolist() == ["007", "B", ""]


def test_published_files(mirror):
    folder = mirror.parent / "inputs"
    for case in json.loads((folder / "expected.json").read_bytes()):
        target = read_table(folder / case["file"]).values[case["target"]]
        assert (target.count(), target.mean()) == pytest.approx((case["rows"], case["mean"]), abs=0.005)
