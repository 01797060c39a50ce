"""Mix design: the search against random sampling, and the design rule against held-out measurements.

    python -m benchmarks.design FOLDER [--trials 2] [--random 1000000]

FOLDER has hpc.csv and boxcrete.csv, each with a `fold` column that keeps mixes whole.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan import PozzolanRegressor
from pozzolan.data.ingredients import Ingredients
from pozzolan.mixdesign.problem import DesignProblem
from pozzolan.mixdesign.proposals import propose
from pozzolan.mixdesign.request import Request

TABLES = ("hpc", "boxcrete")
TARGET, AGE = "Compressive strength (MPa)", "Age (days)"
STRENGTHS = (20, 30, 40, 50)
SEARCHED_STRENGTH = 40
SEEDS = 5


def fit(rows, trials):
    inputs = rows.drop(columns=[TARGET, "mix", "fold"])
    return PozzolanRegressor(trials=trials).fit(inputs, rows[TARGET]).model_


def hypervolume(objectives, worst_co2):
    """The area of carbon and margin that the points beat, up to the worst carbon and from a margin of 0."""
    co2, shortfall = objectives[np.argsort(objectives[:, 0])].T
    return np.diff(np.minimum([*co2, worst_co2], worst_co2)) @ -np.minimum.accumulate(shortfall)


def random_mixes(problem, wanted):
    """Objectives of mixes that pass every constraint, the strength too.

    Few uniform draws are near a tested mix, so half are scattered around those, which also makes the rival
    stronger.
    """
    rng, space, model = np.random.default_rng(0), problem.space, problem.model
    tested, found, drawn = model.data.X[model.domain.rows], [], 0
    shape = (20_000, tested.shape[1])
    while sum(map(len, found)) < wanted:
        uniform = space.low + (space.high - space.low) * rng.random(shape)
        near = tested[rng.integers(len(tested), size=shape[0])]
        near = near + (near != 0) * (space.high - space.low) * rng.normal(0, 0.06, shape)
        objectives, violations = problem.evaluate(problem.repair(np.concatenate([uniform, near])))
        found.append(objectives[~violations.any(axis=1)])
        drawn += 2 * shape[0]
    return np.concatenate(found)[:wanted], drawn


def compare_search(name, model, wanted):
    problem = DesignProblem.of(model, Request(strength=SEARCHED_STRENGTH), {})
    worst = problem.space.ingredients.co2(model.data.X).max()
    start = time.perf_counter()
    sampled, drawn = random_mixes(problem, wanted)
    sampling, rival = time.perf_counter() - start, hypervolume(sampled, worst)
    ratios, seconds = [], []
    for seed in range(SEEDS):
        start = time.perf_counter()
        found = propose(replace(problem, request=Request(strength=SEARCHED_STRENGTH, seed=seed)))
        seconds.append(time.perf_counter() - start)
        ratios.append(hypervolume(found.front.objectives, worst) / rival)
    print(
        f"{name}: hypervolume {min(ratios):.3f} to {max(ratios):.3f} times that of {wanted:,} feasible "
        f"mixes ({drawn:,} drawn), over {SEEDS} seeds. The search took at most {max(seconds):.1f} s, and "
        f"sampling {sampling / np.mean(seconds):.0f} times as long. Model: {', '.join(model.members)}.",
        flush=True,
    )


def held_out(table, trials):
    """Each mix and curing at 28 days, as judged by a model that never saw its fold."""
    parts = []
    for fold, rows in table[table[AGE] == 28].groupby("fold"):
        model = fit(table[table["fold"] != fold], trials)
        rows = rows.groupby(model.schema.names, as_index=False)[TARGET].mean()
        answers = model.predict(rows)
        X = rows[model.schema.names].apply(pd.to_numeric, errors="coerce").to_numpy()
        co2 = Ingredients.of(model.schema, {}).co2(X)
        parts.append(answers.assign(measured=rows[TARGET], co2=co2))
    return pd.concat(parts, ignore_index=True)


def backtest(name, judged):
    """The rule accepts a mix that is in the domain and whose lower bound reaches the strength."""
    lines = []
    for strength in STRENGTHS:
        accepted = judged[(judged["lower"] >= strength) & (judged["warning"] == "")]
        leanest = accepted.nsmallest(-(-len(accepted) // 5), "co2")
        usual = judged["co2"][judged["measured"] >= strength].median()
        lines.append(
            {
                "MPa": strength,
                "accepted": len(accepted),
                "met": (accepted["measured"] >= strength).sum(),
                "leanest fifth": len(leanest),
                "leanest met": (leanest["measured"] >= strength).sum(),
                "their median CO2": leanest["co2"].median(),
                "median CO2 of all that met": usual,
                "saved %": 100 * (1 - leanest["co2"].median() / usual),
            }
        )
    print(f"{name}: {len(judged)} held-out results at 28 days")
    print(pd.DataFrame(lines).round().to_string(index=False), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=2, help="per family, for each model")
    parser.add_argument("--random", type=int, default=1_000_000, help="feasible mixes to sample")
    options = parser.parse_args()
    for name in TABLES:
        table = pd.read_csv(options.folder / f"{name}.csv")
        compare_search(name, fit(table, options.trials), options.random)
        backtest(name, held_out(table, options.trials))


if __name__ == "__main__":
    main()
