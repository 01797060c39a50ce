"""How soon monitoring catches a fall in strength, and how often it cries wolf, on simulated plants.

python -m benchmarks.monitoring [alarms] [retraining] [speed]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import run
from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.data.spec import DataSpec
from pozzolan.evaluation.forward import level_of, levelled
from pozzolan.monitoring.log import read_log
from pozzolan.monitoring.watch import Watch
from tests.fitted import fitted
from tests.plant import Plant, trained_on

PLANTS, FALLS, STEADY_RESULTS, FALL = 24, 10, 1500, -0.08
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
            model = trained_on(plant.log(batches), "linear")
            false += [len(each) for each in alarms_in(model, plant.log(STEADY_RESULTS, start=batches))]
            for turn in range(1, FALLS + 1):
                log = pd.concat([plant.log(30, 0, batches, turn), plant.log(60, FALL, batches + 30, turn)])
                for found, raised in zip(delays, alarms_in(model, log), strict=True):
                    if min(raised, default=30) >= 30:  # or else a false alarm came before the fall
                        found.append(min(raised, default=89) - 29)
        cells = (
            f"{np.mean(d):.1f} | {PLANTS * STEADY_RESULTS / f:.0f}"
            for d, f in zip(delays, false, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def retraining():
    """A linear model's error on the next 100 batches, after 400 steady ones and 40 weak ones."""
    print("| Fall | Static | Retrained | Retrained, following the level |\n|---|---|---|---|")
    for fall in (0, -0.08, -0.12):
        errors = []
        for seed, designs in enumerate(np.linspace(8, 30, PLANTS // 2, dtype=int)):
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
    for part in sys.argv[1:] or ("alarms", "retraining", "speed"):
        globals()[part]()
