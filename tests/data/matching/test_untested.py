import pytest

from pozzolan.data.matching.gathering import lengthen
from pozzolan.data.matching.measured_rows import read_new_rows
from pozzolan.data.reading import from_frame
from tests.data.matching.test_pairs import paired
from tests.data.tables import STRENGTH, compiled, mixes, wide


@pytest.mark.parametrize(
    ("frame", "column"),
    [(mixes(), STRENGTH), (wide(), "fc 90d (MPa)"), (paired("Age {}", "Strength {}"), "Strength 3")],
)
def test_a_zero_for_not_tested_is_not_scored_though_training_had_none(frame, column):
    earlier, frame = compiled(frame).dataset, frame.copy()
    frame.loc[0, column] = 0
    table = lengthen(from_frame(frame), earlier.schema, only_results=True)
    scored = read_new_rows(table, earlier.schema, earlier).data
    assert len(scored) == 89 and (scored.y == compiled(frame).dataset.y).all()
