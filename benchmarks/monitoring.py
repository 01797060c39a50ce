"""How soon monitoring catches a fall in strength, and how often it cries wolf, on simulated plants.

python -m benchmarks.monitoring [alarms] [small] [retraining] [speed]
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import header, row, run
from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.evaluation.forward import level_of, levelled
from pozzolan.monitoring.checks import check_scatter
from pozzolan.monitoring.cusum import draw_chart
from pozzolan.monitoring.log import read_log
from pozzolan.monitoring.shift import find_shift
from pozzolan.monitoring.watch import Watch
from tests.fitted import fitted
from tests.plant import LATE, Plant, trained_on

PLANTS, FALLS, STEADY_RESULTS, FALL = 36, 10, 1000, -0.08
BEFORE = 60  # steady results before a fall
WAITING = 42  # batches between their 7-day and their 28-day results, at two a day
# What differs from the usual plant, how many batches the model is trained on, and how many wait.
CASES = {
    "400 batches in training": ({}, 400, WAITING),
    "The same, with no early results": ({}, 400, 0),
    "150 batches in training": ({}, 150, WAITING),
    "The design's own weights on every row": ({"wobble": 0}, 400, WAITING),
    "A season of 4% either way, 18 months in training": ({"season": 0.04, "a_day": 1}, 550, WAITING // 2),
}


def v_mask(scores):
    """The positions of its alarms: a decision interval of 8.1 and a gradient of 1/6, restarted after each."""
    fall = rise = 0
    for position, score in enumerate(scores):
        fall, rise = max(fall - score - 1 / 6, 0), max(rise + score - 1 / 6, 0)
        if max(fall, rise) > 8.1:
            fall = rise = 0
            yield position


def residuals_of(model, log):
    """Rows with one date and the same weights are one result, so there may be fewer than rows."""
    return Watch(model, read_log(model, from_frame(log))).residuals


def runs(model, log, waiting, first=0):
    """The chart and its residuals after each result. The latest `waiting` batches have only an early one."""
    late, early = residuals_of(model, log), residuals_of(model, log.assign(**{LATE: np.nan}))
    early = replace(early, series=early.series + late.series.max() + 1)
    for known in range(first + 1, len(late.values) + 1):
        done = max(known - waiting, 0)
        joined = {
            name: np.r_[getattr(late, name)[:done], getattr(early, name)[done:known]]
            for name in ("values", "scatter", "doubt", "series", "designs")
        }
        residuals = replace(late, **joined)
        yield draw_chart(residuals), residuals


def sounds(chart, residuals):
    """Whether `monitor` would raise an alarm, for any cause."""
    return find_shift(chart, residuals).since is not None or check_scatter(chart, residuals).alarm


def count_alarms(model, log, waiting):
    """The results, our alarms and the V-mask's. Ours are the runs with an alarm after a run with none."""
    count, before = 0, False
    for chart, residuals in runs(model, log, waiting):
        now = sounds(chart, residuals)
        count, before = count + (now and not before), now
    return np.array([len(chart.scores), count, len(list(v_mask(chart.scores)))])


def delays(model, steady, weak, waiting):
    """Results from the fall to our alarm and to the V-mask's. NaN if a false one stood or came before."""
    found, before = np.full(2, float(len(weak))), len(residuals_of(model, steady).values)
    for count, (chart, residuals) in enumerate(runs(model, pd.concat([steady, weak]), waiting, before - 1)):
        alarms = np.array([sounds(chart, residuals), any(v_mask(chart.scores))])
        found[alarms] = np.minimum(found[alarms], count or np.nan)
        if not (found > count).any():
            break
    return found


def plants(settings, batches):
    for seed, designs in enumerate(np.linspace(8, 30, PLANTS, dtype=int)):
        plant = Plant(designs, seed, **settings)
        yield plant, trained_on(plant.log(batches), "linear")


def alarms():
    header("Plants", "Results to catch 8%", "Results a false alarm", "The V-mask's", "Its false alarms")
    for name, (settings, batches, waiting) in CASES.items():
        waits, false = [], np.zeros(3)
        for plant, model in plants(settings, batches):
            false += count_alarms(model, plant.log(STEADY_RESULTS, start=batches), waiting)
            for turn in range(1, FALLS + 1):
                parts = plant.log(BEFORE, 0, batches, turn), plant.log(60, FALL, batches + BEFORE, turn)
                waits.append(delays(model, *parts, waiting))
        means, gaps = np.nanmean(waits, axis=0), false[0] / false[1:]
        row(name, f"{means[0]:.1f}", f"{gaps[0]:.0f}", f"{means[1]:.1f}", f"{gaps[1]:.0f}")


def small():
    """Shifts that last, but are too small to matter."""
    header("Fall", "Results an alarm", "The V-mask's")
    for fall in (-0.01, -0.02):
        count = sum(
            count_alarms(model, plant.log(STEADY_RESULTS, fall, 400), WAITING)
            for plant, model in plants({}, 400)
        )
        row(f"{-fall:.0%}", *(f"{each:.0f}" for each in count[0] / count[1:]))


def retraining():
    """A linear model's error on the next 100 batches, after 400 steady ones and 40 weak ones."""
    print("| Fall | Static | Retrained | Retrained, following the level |\n|---|---|---|---|")
    for fall in (0, -0.08, -0.12):
        errors = []
        for seed, designs in enumerate(np.linspace(8, 30, 12, dtype=int)):
            plant = Plant(designs, seed)
            log = pd.concat([plant.log(400), plant.log(140, fall, start=400)])
            data = compile_tables([from_frame(log)], DataSpec(files=())).dataset
            old, known, later = (data.take(np.arange(*ends)) for ends in ((0, 800), (0, 880), (880, 1080)))
            following = levelled(known, level) if (level := level_of(known)) else known
            answers = [fitted(each, "linear").estimate(later.X) for each in (old, known, following)]
            errors.append([np.sqrt(np.mean((each - later.y) ** 2)) for each in answers])
        print(f"| {-fall:.0%} | {' | '.join(f'{each:.2f} MPa' for each in np.mean(errors, axis=0))} |")


def speed():
    plant = Plant(30, a_day=40)
    with tempfile.TemporaryDirectory() as folder:
        plant.log(1000).to_csv(Path(folder, "plant.csv"), index=False)
        run(["pozzolan", "train", "plant.csv", "--trials", 1], folder)
        for results in (1000, 10_000, 100_000):
            plant.log(results, start=1000).to_csv(Path(folder, "log.csv"), index=False)
            cost = run(["pozzolan", "monitor", "plant", "log.csv"], folder, exits=(0, 3))  # 3 is an alarm
            print(f"{results:,} batches: {cost}. {cost.output.splitlines()[0]}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("alarms", "small", "retraining", "speed"):
        globals()[part]()
