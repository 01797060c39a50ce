"""Campaigns on simulated concretes with a free choice of mix, what early results save, and timings.

    python -m benchmarks.campaigns [campaigns] [speed] [--laboratories 12]

Each simulated laboratory has its own cement, additions and sand. From an empty sheet, it seeks the least
carbon with 45 MPa at 28 days and a slump of 100 mm or more, in rounds of four mixes. It is done once it has
the 28-day result of a mix that truly meets both, with carbon within 10% of the least that is possible.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

import pozzolan

STRENGTH, SLUMP, NEAR, BATCH, MOST_ROUNDS = 45, 100, 1.1, 4, 12
MASSES = [
    f"{name} (kg/m3)" for name in ("Cement", "Slag", "Fly ash", "Water", "Superplasticizer", "Sand", "Gravel")
]
CARBON = np.array([0.762, 0.085, 0.029, 0, 3.2, 0.0029, 0.004])
GRAVITIES = np.array([3.15, 2.9, 2.5, 1, 1.1, 2.65, 2.65])
AGES = {days: f"Strength {days} d (MPa)" for days in (3, 7, 28)}
RESULTS = ["Slump (mm)", *AGES.values()]
Chooser = Callable[[pd.DataFrame, int], pd.DataFrame]


def random_mixes(count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Evenly over the proportions that `suggest` counts as usual."""
    low, high = [240, 0, 0, 0.28, 0, 0.35], [550, 0.7, 0.45, 0.7, 0.02, 0.52]
    binder, slag, ash, ratio, dose, sand = rng.uniform(low, high, (4 * count, 6)).T
    paste = binder[:, None] * np.column_stack([1 - slag - ash, slag, ash, ratio, dose])
    stone = 2.65 * (980 - paste @ (1 / GRAVITIES[:5]))
    mixes = pd.DataFrame(np.column_stack([paste, stone * sand, stone * (1 - sand)]).round(1), columns=MASSES)
    return mixes[(slag + ash <= 0.7) & (binder * ratio < 235)].head(count).reset_index(drop=True)


@dataclass(frozen=True)
class Laboratory:
    """Bolomey's law with k-values that fall with the dose, which is not the form that the model assumes."""

    seed: int

    def truth(self, mixes: pd.DataFrame) -> pd.DataFrame:
        low, high = [22, 0.6, 0.25, 175, 0.12], [32, 1.1, 0.6, 205, 0.22]
        grade, k_slag, k_ash, demand, saving = np.random.default_rng(self.seed).uniform(low, high)
        cement, slag, ash, water, plasticizer, sand, gravel = mixes[MASSES].to_numpy(float).T
        binder = cement + slag + ash
        replaced, dose = 1 - cement / binder, 100 * plasticizer / binder
        active = cement + (k_slag * slag + k_ash * ash) * (1 - 0.6 * replaced**2)
        late = grade * np.maximum(active / (water + 15) - 0.45, 0.05)
        needed = demand * (1 - 1.5 * saving * np.tanh(dose / 1.5)) * (1 - 0.1 * ash / binder)
        needed *= 1 + 0.5 * (sand / (sand + gravel) - 0.42) + 0.0002 * np.maximum(binder - 400, 0)
        found = {
            name: late * np.exp((0.2 + 0.25 * replaced) * (1 - np.sqrt(28 / d))) for d, name in AGES.items()
        }
        return pd.DataFrame(
            {RESULTS[0]: 250 / (1 + 1.5 * np.exp((needed - water) / 14)), **found}, mixes.index
        )

    def test(self, mixes: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
        """Batches scatter by 3%, each test of strength by 3% more, and a slump by 10 mm."""
        results, count = self.truth(mixes), len(mixes)
        results[RESULTS[0]] = (results[RESULTS[0]] + rng.normal(0, 10, count)).clip(0)
        results[RESULTS[1:]] *= rng.normal(1, 0.03, (count, 1)) * rng.normal(1, 0.03, (count, len(AGES)))
        return pd.concat([mixes[MASSES], results.round(1)], axis=1)

    def carbon_if_good(self, mixes: pd.DataFrame) -> np.ndarray:
        truth = self.truth(mixes)
        is_good = (truth[AGES[28]] >= STRENGTH) & (truth[RESULTS[0]] >= SLUMP)
        return np.where(is_good, mixes[MASSES].to_numpy(float) @ CARBON, np.inf)

    @cached_property
    def least_carbon(self) -> float:
        return self.carbon_if_good(random_mixes(200_000, np.random.default_rng(0))).min()


def suggested(sheet: pd.DataFrame, seed: int) -> pd.DataFrame:
    goal = {"strength": STRENGTH, "require": {"slump": (SLUMP, None)}, "minimize": "co2"}
    return pozzolan.suggest(sheet, count=BATCH, seed=seed, **goal).rows


def at_random(sheet: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Among the mixes with less carbon than the best so far."""
    good = sheet[(sheet[AGES[28]] >= STRENGTH) & (sheet[RESULTS[0]] >= SLUMP)]
    mixes = random_mixes(5000, np.random.default_rng([seed, len(sheet)]))
    return mixes[mixes @ CARBON < min(good[MASSES] @ CARBON, default=np.inf)].head(BATCH)


def campaign(lab: Laboratory, choose: Chooser, every: int, early: bool) -> tuple[int, int, float]:
    """With a round `every` so many days: the days and mixes that it takes, and the best's excess carbon."""
    rng, sheet, cast_on = (
        np.random.default_rng(lab.seed),
        pd.DataFrame(columns=MASSES + RESULTS, dtype=float),
        [],
    )
    for day in range(0, every * MOST_ROUNDS, every):
        known = sheet.copy()
        for days, name in AGES.items():
            known.loc[day - np.array(cast_on) < (days if early else 28), name] = np.nan
        mixes = choose(known, lab.seed)
        sheet, cast_on = (
            pd.concat([sheet, lab.test(mixes, rng)], ignore_index=True),
            cast_on + [day] * len(mixes),
        )
        if (least := lab.carbon_if_good(sheet).min()) <= NEAR * lab.least_carbon:
            break
    return day + 28, len(sheet), least / lab.least_carbon - 1


def campaigns(laboratories: int) -> None:
    labs = [Laboratory(seed) for seed in range(laboratories)]
    ways = {
        "Random, every 28 days": (at_random, 28, True),
        "suggest, every 28 days": (suggested, 28, True),
        "suggest, weekly, with 28-day strengths only": (suggested, 7, False),
        "suggest, weekly, with early strengths": (suggested, 7, True),
    }
    print(f"| Way | Days | Mixes | Done within {MOST_ROUNDS} rounds |\n|---|---|---|---|")
    for name, way in ways.items():
        days, mixes, excess = np.array([campaign(lab, *way) for lab in labs]).T
        done = (excess <= NEAR - 1).sum()
        print(
            f"| {name} | {days.mean():.0f} | {mixes.mean():.0f} | {done} of {len(labs)} |",
            flush=True,
        )


def speed() -> None:
    print("| Tested | Candidates | Seconds | Processor seconds |\n|---|---|---|---|")
    rng = np.random.default_rng(0)
    for count, listed in ((50, 1000), (500, 10_000), (50, 0)):
        tested = Laboratory(0).test(random_mixes(count, rng), rng)[[*MASSES, AGES[28]]]
        candidates, times = random_mixes(listed, rng) if listed else None, []
        for _ in range(4):  # the first loads the libraries
            start = np.array([time.perf_counter(), time.process_time()])
            pozzolan.suggest(tested, candidates, strength=STRENGTH, minimize="co2")
            times.append([time.perf_counter(), time.process_time()] - start)
        wall, processor = np.median(times[1:], axis=0)
        print(f"| {count} | {listed or 'new mixes'} | {wall:.2f} | {processor:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["campaigns", "speed"])
    parser.add_argument("--laboratories", type=int, default=12)
    args = parser.parse_args()
    if "campaigns" in args.parts:
        campaigns(args.laboratories)
    if "speed" in args.parts:
        speed()
