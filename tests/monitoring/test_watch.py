import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pozzolan
from pozzolan.monitoring.cusum import ALLOWANCE, LIMIT, Cusum
from tests.fitted import fitted
from tests.plant import AMOUNTS, EARLY, LATE, Plant, as_known, by_test, trained_on
from tests.simulated import graded

PLANT = Plant()
OLD = PLANT.log(300)
STEADY = pd.concat([OLD, PLANT.log(60, start=300)])
WEAK = pd.concat([STEADY, PLANT.log(46, -0.12, start=360)])
ONSET = WEAK.loc[360, "Cast date"]


@pytest.fixture(scope="module")
def model():
    return trained_on(OLD, "linear")


def test_a_steady_plant_raises_no_alarm(model):
    found = pozzolan.monitor(model, STEADY)
    assert (found.alarm, found.since, found.results, found.seen_rows) == (False, None, 60, 600)
    assert abs(found.shift_percent) < 2.5


def test_a_fall_is_dated_and_sized_and_its_cement_restores_it(model):
    found = pozzolan.monitor(model, WEAK)
    assert found.alarm and abs(pd.Timestamp(found.since) - ONSET).days <= 2
    assert found.shift_percent == pytest.approx(-12, abs=2.5) and "across the designs" in found.verdict
    assert found.shift == pytest.approx(-0.12 * OLD[LATE].mean(), rel=0.25)
    cement, ash, water = OLD[AMOUNTS[:3]].mean()
    gain = 8 ** (water / (cement + ash / 2) - water / (cement + found.cement + ash / 2))
    assert 0.88 * gain == pytest.approx(1, abs=0.05)


def in_psi(log):
    psi = {f"f'c {age} d (psi)": (145.038 * log[name]).round() for age, name in ((7, EARLY), (28, LATE))}
    dates = log["Cast date"].dt.strftime("%m/%d/%Y")
    return log.drop(columns=[EARLY, LATE, "Cast date"]).assign(Sampled=dates, **psi)


LAYOUTS = {
    "a row a test": by_test,
    "newest first": lambda log: log[::-1],
    "only new rows": lambda log: log[300:],
    "appended twice": lambda log: pd.concat([log, log[350:]]),
    "other headers, units and dates": in_psi,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_changes_nothing(model, layout):
    found, plain = pozzolan.monitor(model, LAYOUTS[layout](WEAK)), pozzolan.monitor(model, WEAK)
    assert (found.results, found.since) == (plain.results, plain.since)
    assert found.shift == pytest.approx(plain.shift, rel=0.01)


@pytest.mark.parametrize("options", [{}, {"target": LATE}], ids=["every age", "28 days alone"])
def test_early_results_raise_the_alarm_and_later_ones_replace_them(options):
    model, log = trained_on(OLD, "linear", **options), as_known(WEAK)
    assert log.loc[360:, LATE].isna().all()
    found = pozzolan.monitor(model, log)
    assert found.alarm and found.early_results == len(found.forecasts) == 42
    truth = WEAK[LATE].to_numpy()[[each.row - 1 for each in found.forecasts]]
    assert (
        np.mean([each.lower <= y <= each.upper for each, y in zip(found.forecasts, truth, strict=True)])
        > 0.75
    )
    only_slow = WEAK.assign(**{LATE: pd.concat([STEADY, PLANT.log(46, start=360)])[LATE]})
    assert not pozzolan.monitor(model, only_slow).alarm


def test_a_shift_in_some_designs_names_them(model):
    found = pozzolan.monitor(model, PLANT.log(150, -0.18, start=300, only=[2, 4]))
    assert {each.name for each in found.designs if each.shifted} == {"M03", "M05"}
    assert found.shift_percent == pytest.approx(-18, abs=4)


def test_an_alarm_lapses_when_strength_recovers(model):
    found = pozzolan.monitor(model, pd.concat([WEAK, PLANT.log(60, start=406)]))
    assert not found.alarm and found.past_alarms[-1].direction == "fall"


def test_a_small_shift_that_lasts_is_caught(model):
    found = pozzolan.monitor(model, pd.concat([STEADY, PLANT.log(300, -0.05, start=360)]))
    assert found.alarm and abs(pd.Timestamp(found.since) - ONSET).days < 15


def test_a_trifling_shift_that_lasts_neither_sounds_nor_dates_an_alarm(model):
    slight = PLANT.log(1000, -0.015, start=300)
    assert not pozzolan.monitor(model, slight).alarm
    found = pozzolan.monitor(model, pd.concat([slight, PLANT.log(8, -0.14, start=1300)]))
    assert found.alarm and found.since_row > 990 and found.shift_percent < -8


def test_a_typing_error_and_a_missing_test_raise_no_alarm(model):
    log = STEADY.copy()
    log.loc[[358, 359], LATE] = [0, log.loc[359, LATE] / 10]
    assert not pozzolan.monitor(model, log).alarm


def test_wider_scatter_raises_an_alarm(model):
    found = pozzolan.monitor(model, Plant(scatter=0.13).log(80, start=300))
    assert found.alarm and found.checks[0].alarm and found.checks[0].value == pytest.approx(13, rel=0.25)


def test_new_designs_are_told_of_but_their_offsets_raise_no_alarm(model):
    others = Plant(3, seed=5).log(60, start=300)
    found = pozzolan.monitor(
        model, pd.concat([STEADY, others.assign(**{AMOUNTS[2]: others[AMOUNTS[2]] + 30})])
    )
    assert not found.alarm and "outside what the model was trained on" in found.verdict


def test_a_season_that_training_showed_raises_no_alarm():
    plant = Plant(season=0.07, a_day=1)
    assert not pozzolan.monitor(trained_on(plant.log(500), "linear"), plant.log(50, start=500)).alarm


def test_without_dates_or_batch_weights_equal_results_are_not_taken_for_old_ones():
    plant = Plant(8, wobble=0)
    old, new = (log.drop(columns="Cast date") for log in (plant.log(400), plant.log(46, -0.12, start=400)))
    model = trained_on(old, "linear")
    for log, since in ((new, 1), (pd.concat([old, new]), 401)):
        found = pozzolan.monitor(model, log)
        assert found.results == 46 and found.since is None and abs(found.since_row - since) < 8


def test_a_log_with_nothing_new_is_no_error(model, tmp_path):
    found = pozzolan.monitor(model, OLD, output=tmp_path / "page.html")
    assert not found.alarm and found.verdict in (tmp_path / "page.html").read_text()


def test_a_designs_name_stays_text_on_the_page(model, tmp_path):
    log = as_known(WEAK).replace({"Mix code": {"M03": "<script>x</script>"}})
    pozzolan.monitor(model, log, output=tmp_path / "page.html")
    assert "&lt;script&gt;x" in (page := (tmp_path / "page.html").read_text()) and "<script" not in page


def test_what_cannot_be_monitored_is_refused(model):
    swappable = PLANT.log(6, start=300).rename(columns={"Cast date": "Date"}).assign(Date="03/06/2023")
    with pytest.raises(pozzolan.PozzolanError, match="2023-06-03 or 2023-03-06"):
        pozzolan.monitor(model, swappable)
    assert pozzolan.monitor(model, swappable, dates="day-first").last == "2023-06-03"
    with pytest.raises(pozzolan.PozzolanError, match="number above zero"):
        pozzolan.monitor(fitted(graded(40), "linear"), STEADY)


def run(scores):
    sums = Cusum(ALLOWANCE, LIMIT)
    for position, score in enumerate(scores):
        sums.add(position, score)
    return sums.episodes


def test_the_sums_catch_a_fall_of_8_percent_within_8_results_and_seldom_cry_wolf():
    rng = np.random.default_rng(0)
    assert 40_000 / len(run(rng.normal(size=40_000).tolist())) > 500
    assert np.mean([run(rng.normal(-8 / 6, 1, 50).tolist())[0].raised + 1 for _ in range(300)]) < 7.5


@given(st.lists(st.floats(-3.5, 3.5), max_size=60), st.integers(0, 60))
def test_later_results_never_change_when_an_alarm_was_raised(scores, known):
    assert [each[:3] for each in run(scores[:known])] == [
        each[:3] for each in run(scores) if each.raised < known
    ]
