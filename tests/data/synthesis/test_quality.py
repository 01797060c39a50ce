from dataclasses import replace

import numpy as np
import pytest

from pozzolan.data.synthesis import expand, judge
from pozzolan.errors import PozzolanError
from tests.data.synthesis.tables import with_column
from tests.simulated import concretes, graded

REAL = concretes(20)


def test_a_copy_scores_in_full_but_is_not_novel():
    real = with_column(graded(40), "it's `odd` [%]", np.resize([0, 1, np.nan], 40), categories=("a'", 'b"'))
    real = with_column(real, "Gappy", np.resize([1.5, np.nan, 2, 7], 40))
    quality = judge(real, real)
    assert (quality.overall, quality.range_coverage, quality.novelty) == (pytest.approx(1), 1, 0)
    assert quality.shapes == dict.fromkeys([*real.schema.names, "Grade"], 1)


def test_a_column_out_of_range_costs_its_share():
    quality = judge(REAL, replace(REAL, y=REAL.y + 1000))
    assert quality.shapes["Strength (MPa)"] == 0
    assert (quality.column_shapes, quality.range_coverage) == pytest.approx((6 / 7, 6 / 7))
    assert (quality.overall, quality.pair_trends, quality.novelty) == pytest.approx((13 / 14, 1, 1))


def test_shuffled_columns_keep_their_shapes_and_lose_their_trends():
    quality = judge(REAL, replace(REAL, X=np.random.default_rng(0).permuted(REAL.X, axis=0)))
    assert quality.column_shapes == 1
    assert quality.pair_trends < 0.75


def test_a_table_with_no_strong_pair_still_has_pair_trends():
    rng = np.random.default_rng(0)
    real = replace(REAL, X=rng.random(REAL.X.shape))
    assert judge(real, real).pair_trends == pytest.approx(1)


def test_refuses_a_single_row():
    with pytest.raises(PozzolanError, match="One synthetic row"):
        judge(REAL, expand(REAL, 1, seed=0).data)
