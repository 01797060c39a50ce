import numpy as np
import pytest

from pozzolan.data.matching.pairs import stack_pairs
from pozzolan.data.reading import from_frame
from tests.data.tables import AGE, compiled, mixes, roles, wide
from tests.fitted import fitted


def paired(age, strength):
    frame = wide().set_axis([*wide().columns[:5], *map(strength.format, "123")], axis=1)
    return frame.assign(**{age.format(n): days for n, days in zip("123", (7, 28, 90), strict=True)})


@pytest.mark.parametrize("headers", [("Age {}", "Strength {} (MPa)"), ("age_{}_days", "fc{}")])
def test_numbered_pairs_give_the_rows_of_the_long_table(headers):
    found, long = compiled(paired(*headers)).dataset, compiled(mixes()).dataset
    assert (found.X == long.X).all() and (found.y == long.y).all() and found.origins[4] == "a.csv:2"


def test_a_named_target_picks_its_pair():
    result = compiled(paired("Age {}", "Strength {}"), target="Strength 2")
    assert (result.inspection.rows, result.dataset.X[0, -1], roles(result)[AGE]) == (30, 28, "age")


def test_a_pair_of_zeros_is_no_row_and_a_mix_with_no_pair_keeps_one():
    frame = paired("Age {}", "Strength {}")[:2].astype(float)
    frame.loc[0, ["Age 3", "Strength 3"]] = 0
    frame.iloc[1, 5:] = np.nan
    assert list(stack_pairs(from_frame(frame)).values.index) == [1, 1, 2]


def test_new_mixes_with_no_age_are_answered_at_each_age_of_a_wide_training_table():
    frame = wide()
    model = fitted(compiled(frame).dataset, "linear")
    answers, with_results = model.predict(frame.iloc[:2, :5]), model.predict(frame.head(2))
    assert answers["Age (days)"].tolist() == [7, 28, 90] * 2
    assert answers["prediction"].tolist() == pytest.approx(with_results["prediction"].tolist())
