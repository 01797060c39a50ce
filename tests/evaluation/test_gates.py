import numpy as np

from pozzolan.data.schema import Target
from pozzolan.evaluation.gates import HeadToHead, fails_against_baseline, fails_against_production
from pozzolan.evaluation.held_out import HeldOut

MEASURED = np.random.default_rng(0).uniform(20, 60, 200)


def held_out(error, rows=range(60)):
    rows = np.array(rows)
    errors = np.random.default_rng(error).normal(0, error, len(rows))
    return HeldOut(
        target=Target(name="fc", unit="MPa"),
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


def against(production, new):
    return HeadToHead(new.measured, new.mixes, new.predicted, production.predicted)


def test_a_clearly_worse_version_fails():
    assert fails_against_production(against(held_out(3), held_out(2))) is None
    failure = fails_against_production(against(held_out(3), held_out(9)))
    assert "clearly worse" in failure and "on the 30 mixes that both held out" in failure


def test_a_slightly_worse_version_fails_only_the_strict_gate():
    production = held_out(3)
    predicted = production.predicted.copy()
    predicted[0] += 10
    both = against(production, production.replace(predicted=predicted))
    assert fails_against_production(both) is None
    assert "it is worse than" in fails_against_production(both, strict=True)
    assert fails_against_production(against(production, production), strict=True) is None


def test_versions_with_too_little_in_common_do_not_pass():
    assert "cannot be compared" in fails_against_production(None)
    few = against(held_out(3, range(8)), held_out(1, range(8)))
    assert "cannot be compared" in fails_against_production(few)
