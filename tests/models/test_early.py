import numpy as np
import pytest

from tests.fitted import fitted
from tests.plant import EARLY, LATE, Plant, by_test, trained_on
from tests.simulated import concretes

PLANT = Plant()
NEW = PLANT.log(200, start=300)


@pytest.fixture(scope="module")
def model():
    return trained_on(PLANT.log(300), "linear")


def error(predicted, measured):
    return np.sqrt(np.mean((np.asarray(predicted) - np.asarray(measured)) ** 2))


def test_an_early_result_sharpens_the_prediction_and_its_interval_holds(model):
    plain, waiting = (
        model.predict(log).query("`Age (days)` == 28") for log in (NEW, NEW.assign(**{LATE: np.nan}))
    )
    assert "28-day forecast" not in plain
    assert error(waiting["prediction"], NEW[LATE]) < 0.85 * error(plain["prediction"], NEW[LATE])
    assert NEW[LATE].between(waiting["lower"], waiting["upper"]).mean() == pytest.approx(0.9, abs=0.06)


def test_a_row_for_each_test_gets_the_same_forecast(model):
    waiting = NEW.assign(**{LATE: np.nan})
    wide, long = model.predict(waiting).query("`Age (days)` == 28"), model.predict(by_test(waiting))
    assert long["28-day forecast"].tolist() == pytest.approx(wide["prediction"].tolist())
    assert "28-day forecast" not in model.predict(waiting.assign(**{EARLY: np.nan}))


def test_a_new_mix_is_forecast_from_its_early_result():
    model, new = fitted(concretes(80), "linear"), concretes(60, (7, 28), seed=1).to_frame()
    answers, later = model.predict(new[::2]), new["Strength (MPa)"].to_numpy()[1::2]
    assert error(answers["28-day forecast"], later) < error(model.predict(new[1::2])["prediction"], later)
    assert (
        np.mean((answers["28-day forecast lower"] <= later) & (later <= answers["28-day forecast upper"]))
        > 0.8
    )
