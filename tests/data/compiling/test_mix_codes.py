import numpy as np
import pytest

from pozzolan.errors import PozzolanError
from tests.data.tables import compiled, doubted, ignored, mixes


def plant(header):
    frame = mixes(8, ages=(28,) * 5)
    frame.iloc[:, :5] *= np.random.default_rng(0).uniform(0.97, 1.03, (40, 5))
    return frame.assign(**{header: np.repeat([f"K{i}" for i in range(8)], 5)})


@pytest.mark.parametrize("header", ["Mix code", "Product"])
def test_a_column_of_codes_joins_batches_by_default(header):
    result = compiled(plant(header))
    assert (result.inspection.mixes, ignored(result)) == (8, {header: "labels the mixes"})
    assert compiled(plant(header), ignore=(header,)).dataset.schema.mix_column is None


def test_a_label_over_unlike_mixes_is_a_doubt_unless_each_study_starts_again():
    frame = mixes().assign(**{"Mix ID": np.tile(np.repeat(list("ABC"), 3), 10)})
    assert (compiled(frame).inspection.mixes, doubted(compiled(frame))) == (30, ["Mix ID"])
    answered = compiled(frame, mix="mix id")
    assert (answered.inspection.mixes, doubted(answered)) == (3, [])
    assert not doubted(compiled(frame.assign(Study=np.repeat(list("abcdefghij"), 9))))


def test_labels_with_no_amounts_are_not_taken_for_one_mix():
    frame = mixes(12).iloc[:, -2:].assign(Mix=np.repeat([f"K{i}" for i in range(12)], 3))
    with pytest.raises(PozzolanError, match="'Mix' names 12 mixes, but no column says what they are made of"):
        compiled(frame)
    assert compiled(frame, inputs=("Mix",)).inspection.mixes == 12
    assert compiled(frame, ignore=("Mix",)).inspection.mixes == 1


@pytest.mark.parametrize("header", ["Sorte", "Xq"])
def test_labels_that_each_stand_for_one_paste_are_codes_under_any_header(header):
    frame = mixes(8).assign(**{header: np.repeat([f"K{i}" for i in range(8)], 3)})
    assert ignored(compiled(frame)) == {header: "labels the mixes"}
    frame.iloc[:, :3] = frame.iloc[0, :3].to_numpy(float)  # now a series of aggregates
    assert ignored(compiled(frame)) == {}
