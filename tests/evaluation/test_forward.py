import numpy as np
import pandas as pd
import pytest

from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.evaluation.forward import level_of
from pozzolan.evaluation.new_rows import score_new_rows
from pozzolan.scoring.forward import FORWARD
from tests.plant import Plant, trained_on

PLANT = Plant()


def dataset(*logs):
    return compile_tables([from_frame(pd.concat(logs))], DataSpec(files=())).dataset


def test_a_result_trains_only_once_it_was_known():
    data = dataset(PLANT.log(300))
    splits, known_on = FORWARD.splits(data, 0), data.dates + data.X[:, data.schema.age]
    assert sum(len(held) for _, held in splits) == pytest.approx(len(data) / 2, abs=8)
    for fit, held in splits:
        assert fit.tolist() == np.flatnonzero(known_on < data.dates[held].min()).tolist()
    assert not FORWARD.splits(dataset(PLANT.log(100)), 0)


def test_a_step_and_a_season_are_found_and_a_steady_plant_has_neither():
    assert level_of(dataset(PLANT.log(300))) is None
    data = dataset(PLANT.log(300), PLANT.log(30, -0.1, start=300))
    assert level_of(data).drift(data.dates[:500]).mean() == pytest.approx(0.105, abs=0.03)
    wave = level_of(dataset(Plant(season=0.05, a_day=0.5).log(350))).wave
    assert np.hypot(*wave) == pytest.approx(0.05, abs=0.012)


def test_evaluate_scores_weak_batches_of_the_usual_designs_apart_from_new_mixes():
    old = PLANT.log(200)
    model, other = trained_on(old, "linear"), Plant(2, seed=8).log(4, start=246).assign(**{"Mix code": "X"})
    scored = score_new_rows(model, from_frame(pd.concat([old, PLANT.log(46, -0.12, start=200), other])))
    assert (scored.seen_rows, scored.new_batches.rows, scored.new_mixes.rows, scored.rows) == (
        400,
        92,
        8,
        100,
    )
    assert scored.new_batches.bias == pytest.approx(-0.12, abs=0.025)
    assert scored.verdict.startswith("The model does not hold: new batches of known designs are 1")
    assert score_new_rows(model, from_frame(PLANT.log(46, start=200))).verdict.startswith("The model holds")
