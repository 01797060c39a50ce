import pytest

from pozzolan.data.matching.conform import conform
from pozzolan.data.reading import from_frame
from tests.data.tables import compiled, mixes


@pytest.mark.parametrize(
    ("header", "cell", "number"),
    [("Fibre volume (%)", "1.5,0.5", 2), ("Fibre length (mm)", "13 + 30", 21.5), ("Dmax (in)", "3/4", 0.75)],
)
def test_a_listed_cell_is_the_same_number_in_training_and_in_new_rows(header, cell, number):
    frame = mixes(12, ages=(28,)).assign(**{header: [cell, *[1] * 11]})
    data = compiled(frame).dataset
    assert data.X[0, -1] == number and (conform(from_frame(frame[:1]), data.schema)[0] == data.X[:1]).all()
