import numpy as np

from pozzolan.assess.gates import fails_against_baseline, fails_against_production
from pozzolan.assess.held_out import HeldOut
from pozzolan.data.schema import Target

MEASURED = np.random.default_rng(0).uniform(20, 60, 200)


def held_out(error, rows=range(60), unit="MPa"):
    rows = np.array(rows)
    errors = np.random.default_rng(error).normal(0, error, len(rows))
    return HeldOut(
        target=Target(name="fc", unit=unit),
        rows=np.arange(len(rows)),
        mixes=rows // 2,
        measured=MEASURED[rows],
        predicted=MEASURED[rows] + errors,
        baseline=np.full(len(rows), 40),
        flagged=np.zeros(len(rows), dtype=bool),
    )


def test_a_model_must_clearly_beat_the_mean():
    assert fails_against_baseline(held_out(3)) is None
    assert "not clearly better than predicting the mean" in fails_against_baseline(held_out(12))


def test_versions_are_paired_on_the_mixes_that_both_held_out_wherever_the_rows_are():
    production = held_out(3, range(100, 19, -1))
    assert fails_against_production(held_out(2), production) is None
    assert "on the 20 mixes that both held out" in fails_against_production(held_out(9), production)


def test_versions_with_nothing_in_common_do_not_pass():
    assert "cannot be compared" in fails_against_production(held_out(1), held_out(3, range(100, 160)))
    assert "cannot be compared" in fails_against_production(held_out(1), held_out(3, unit="psi"))
