import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from pozzolan.data.schema import Role
from pozzolan.data.synthesis import expand
from pozzolan.errors import PozzolanError
from tests.data.synthesis.tables import with_column
from tests.simulated import concretes, graded

REAL = concretes()


@given(mixes=st.integers(10, 80), rows=st.integers(40, 400), seed=st.integers(0, 2**40))
def test_rows_are_possible_concretes(mixes, rows, seed):
    real = concretes(mixes, seed=seed)
    made = expand(real, rows, seed).data
    assert len(made) == made.mix_count == rows
    assert made.X.min() >= 0 and made.y.min() > 0
    assert abs((made.X == 0).mean(axis=0) - (real.X == 0).mean(axis=0)).max() <= 0.05
    assert set(made.X[:, 5]) == {7, 28, 90}
    assert made.X[made.X[:, 1] > 0, 1].min() >= real.X[real.X[:, 1] > 0, 1].min()
    totals, real_totals = made.X[:, :5].sum(axis=1), real.X[:, :5].sum(axis=1)
    assert real_totals.min() <= totals.min() and totals.max() <= real_totals.max()


def test_rows_are_marked_and_rejections_counted():
    expansion = expand(REAL, 2000, seed=0)
    assert set(expansion.data.origins) == {"synthetic"}
    assert REAL.join(expansion.data).mix_count == 120 + 2000
    assert 0 < expansion.rejected < 2000


def test_the_seed_alone_decides_the_rows():
    first = expand(REAL, 50, seed=1).data
    np.random.seed(7)
    assert expand(REAL, 50, seed=1).data.digest == first.digest
    assert not np.array_equal(expand(REAL, 50, seed=2).data.X, first.X)


def test_strength_still_follows_cement_and_age():
    made = expand(REAL, 1000, seed=0).data
    for i in (0, 5):
        assert spearmanr(made.X[:, i], made.y)[0] == pytest.approx(
            spearmanr(REAL.X[:, i], REAL.y)[0], abs=0.12
        )


def test_a_ratio_holds_in_every_row_after_rounding():
    real = with_column(REAL, "w/c", (REAL.X[:, 2] / REAL.X[:, 0]).round(2), role=Role.WATER_BINDER)
    X = expand(real, 200, seed=0).data.X
    np.testing.assert_array_equal(X[:, 6], (X[:, 2] / X[:, 0]).round(2))
    assert real.X[:, 6].min() <= X[:, 6].min() and X[:, 6].max() <= real.X[:, 6].max()


def test_fixed_totals_are_met_exactly():
    X = REAL.X.copy()
    X[:, 0] = 450 - X[:, 1]
    X[:, 4] = 2400 - X[:, :4].sum(axis=1)
    made = expand(replace(REAL, X=X), 200, seed=0).data.X
    assert set(made[:, :2].sum(axis=1)) == {450}
    assert set(made[:, :5].sum(axis=1)) == {2400}


def test_a_mix_without_fibre_has_no_fibre_type_or_length():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=len(REAL))
    real = with_column(REAL, "Vf", rng.uniform(0.5, 2, len(REAL)) * (kind != 1), role=Role.FIBRE, unit="%")
    real = with_column(real, "Length", np.choose(kind, [30, np.nan, 60]))
    real = with_column(real, "Type", kind, categories=("hooked", "none", "straight"))
    volume, length, made_kind = expand(real, 300, seed=0).data.X[:, 6:].T
    np.testing.assert_array_equal(volume == 0, made_kind == 1)
    np.testing.assert_array_equal(np.isnan(length), made_kind == 1)
    np.testing.assert_allclose(np.bincount(made_kind.astype(int)) / 300, np.bincount(kind) / 360, atol=0.03)
    assert set(length[made_kind != 1]) == {30, 60}


def test_missing_values_stay_as_common_and_odd_columns_pass_through():
    X = REAL.X.copy()
    X[::5, 2] = np.nan
    real = with_column(replace(REAL, X=X), "Supplier", np.resize([0, 1, np.nan], 360), categories=("A", "B"))
    real = with_column(with_column(real, "Empty", np.full(360, np.nan)), "Cure", np.full(360, -5.0))
    made = expand(real, 300, seed=0).data.X
    np.testing.assert_allclose(np.isnan(made).mean(axis=0), np.isnan(real.X).mean(axis=0), atol=0.03)
    assert set(made[:, 8]) == {-5}


def test_classes_keep_their_shares_and_meaning_whatever_their_order():
    real = graded(classes=("a", "b", "c"))
    real = replace(real, y=np.array([0, 2, 1])[real.y])
    made = expand(real, 300, seed=0).data
    np.testing.assert_allclose(np.bincount(made.y), 100, atol=6)
    weak, strong, middling = (made.X[made.y == label, 0].mean() for label in range(3))
    assert weak + 25 < middling < strong - 25
    assert set(made.to_frame()["Grade"]) == {"a", "b", "c"}


@pytest.mark.parametrize(("mixes", "rows"), [(2, 100), (3, 350), (120, 1)])
def test_tiny_tables_and_requests(mixes, rows):
    assert len(expand(concretes(mixes), rows, seed=0).data) == rows


def test_refuses_no_rows_and_a_single_mix():
    with pytest.raises(PozzolanError, match="above 0"):
        expand(REAL, 0, seed=0)
    with pytest.raises(PozzolanError, match="at least 2 real mixes"):
        expand(concretes(1), 10, seed=0)


def test_sdv_loads_late_prints_nothing_and_leaves_no_file(tmp_path, pytestconfig):
    script = """
import sys
from pozzolan.data.synthesis import expand, has_sdv, judge
from tests.simulated import concretes
assert has_sdv() and not {"sdv", "sdmetrics"} & set(sys.modules)
judge(concretes(), expand(concretes(), 20, 0).data)
"""
    folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "TMPDIR"), str(tmp_path))
    env = os.environ | folders | {"PYTHONPATH": str(pytestconfig.rootpath)}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    assert {path.name for path in tmp_path.rglob("*.*")} <= {"sdv_logger_config.yml"}  # SDV's own settings
