"""How soon monitoring catches a fall in strength, and how often it cries wolf, on simulated plants.

python -m benchmarks.monitoring [alarms] [speed]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import run
from pozzolan.data.reading import from_frame
from pozzolan.monitoring.log import read_log
from pozzolan.monitoring.watch import Watch
from tests.plant import Plant, trained_on

PLANTS, FALLS, STEADY_RESULTS, FALL = 24, 10, 2500, -0.08
# What differs from the usual plant, and how many batches the model is trained on.
CASES = {
    "400 batches in training": ({}, 400),
    "150 batches in training": ({}, 150),
    "The design's own weights on every row": ({"wobble": 0}, 400),
    "A season of 4% either way, 18 months in training": ({"season": 0.04, "a_day": 1}, 550),
}


def v_mask(scores):
    """The positions of its alarms: a decision interval of 8.1 and a gradient of 1/6, restarted after each."""
    fall = rise = 0
    for position, score in enumerate(scores):
        fall, rise = max(fall - score - 1 / 6, 0), max(rise + score - 1 / 6, 0)
        if max(fall, rise) > 8.1:
            fall = rise = 0
            yield position


def alarms_in(model, log):
    """Those of the plant's sums and of the designs', and the V-mask's on the same scores."""
    chart = Watch(model, read_log(model, from_frame(log))).chart
    ours = sorted(each.raised for sums in (chart.plant, *chart.designs.values()) for each in sums.episodes)
    return ours, list(v_mask(chart.scores))


def alarms():
    print("| Plants | Results to catch 8% | Results a false alarm | The V-mask's | Its false alarms |")
    print("|---|---|---|---|---|")
    for name, (settings, batches) in CASES.items():
        delays, false = ([], []), np.zeros(2)
        for seed, designs in enumerate(np.linspace(8, 30, PLANTS, dtype=int)):
            plant = Plant(designs, seed, **settings)
            model = trained_on(plant.log(batches), "random_forest", size=10)
            false += [len(each) for each in alarms_in(model, plant.log(STEADY_RESULTS, start=batches))]
            for turn in range(1, FALLS + 1):
                log = pd.concat([plant.log(30, 0, batches, turn), plant.log(60, FALL, batches + 30, turn)])
                for found, raised in zip(delays, alarms_in(model, log), strict=True):
                    found.append(min((each - 29 for each in raised if each >= 30), default=60))
        cells = (
            f"{np.mean(d):.1f} | {PLANTS * STEADY_RESULTS / f:.0f}"
            for d, f in zip(delays, false, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def speed():
    plant = Plant(30, a_day=40)
    with tempfile.TemporaryDirectory() as folder:
        plant.log(1000).to_csv(Path(folder, "plant.csv"), index=False)
        run(["pozzolan", "train", "plant.csv", "--trials", 1], folder)
        for results in (1000, 10_000, 100_000):
            plant.log(results, start=1000).to_csv(Path(folder, "log.csv"), index=False)
            print(f"{results:,} batches: {run(['pozzolan', 'monitor', 'plant', 'log.csv'], folder)}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("alarms", "speed"):
        globals()[part]()
