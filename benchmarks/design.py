"""Mix design: whether proposals can be mixed and meet their strength, and how good the search is.

    python -m benchmarks.design FOLDER [--parts precedent halves ...] [--families NAME ...] [--trials 2]

FOLDER has hpc.csv, boxcrete.csv and uhpc.csv, each with `mix` and `fold` columns. The folds keep mixes whole.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan import PozzolanRegressor, design
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.mixdesign.problem import DesignProblem
from pozzolan.mixdesign.proposals import propose
from pozzolan.mixdesign.request import Request
from pozzolan.models.domain import Domain
from pozzolan.scoring.folds import deal, splits
from tests.simulated import concretes

STRENGTHS = {"hpc": (20, 30, 40, 50), "boxcrete": (20, 30, 40), "uhpc": (100, 120, 140)}
TARGET, AGE = "Compressive strength (MPa)", "Age (days)"
BINDERS = ("Cement", "Slag", "Fly ash", "Silica fume", "Nano silica")
PARTS = ("precedent", "halves", "simulated", "warnings", "search")
SEEDS = 5


class Quiet(Listener):
    def note(self, text):
        pass


def fit(rows, target=TARGET, **search):
    inputs = rows.drop(columns=[target, "mix", "fold"], errors="ignore")
    return PozzolanRegressor(**search).fit(inputs, rows[target]).model_


def proposals(model, strengths):
    """The mixes for every strength that is not refused, with that strength as `asked`."""
    found = []
    for strength in strengths:
        try:
            found.append(design(model, strength, listener=Quiet()).mixes.assign(asked=strength))
        except PozzolanError as error:
            print(f"  {strength} MPa is refused: {error}")
    return pd.concat(found)


def has_precedent(mixes, table):
    """Worked out from the table's own columns, with none of the code that designs."""

    def figures(rows):
        amount = {name.removesuffix(" (kg/m3)"): rows[name].to_numpy() for name in rows}
        binder, none = sum(amount.get(name, 0) for name in BINDERS), np.zeros(len(rows))
        wetness = [
            amount["Water"],
            amount["Water"] / binder,
            100 * amount.get("Superplasticizer", 0) / binder,
        ]
        present = [amount.get(name, none) > 0 for name in ("Coarse aggregate", "Fiber")]
        return np.column_stack(wetness), np.column_stack([*present, amount.get("Supplier", none)])

    (wetness, kind), (tested_wetness, tested_kind) = figures(mixes), figures(table)
    no_wetter = (tested_wetness <= wetness[:, None] + [5, 0.02, 0.1] + 1e-9).all(axis=2)
    return (no_wetter & (tested_kind == kind[:, None]).all(axis=2)).any(axis=1)


def judged_by_halves(table, strengths, seed=0, target=TARGET, **search):
    """Each half of the mixes designs, and a model of the other half gives its proposals' `strength`."""
    mixes = np.random.default_rng(seed).permutation(table["mix"].unique())
    is_first = table["mix"].isin(mixes[::2])
    first, second = (fit(table[rows], target, **search) for rows in (is_first, ~is_first))
    judged = []
    for designer, judge in ((first, second), (second, first)):
        found = proposals(designer, strengths)
        verdict = judge.predict(found[judge.schema.names]).set_axis(found.index)
        judged.append(found.assign(strength=verdict["prediction"], known=verdict["warning"] == ""))
    return pd.concat(judged)


def judged_by_truth(mixes, strengths, seed=0, **search):
    """Proposals from that many simulated concretes, with the `strength` that their law gives."""
    data = concretes(mixes, seed=seed)
    found = proposals(fit(data.to_frame(), data.schema.target.name, **search), strengths)
    cement, slag, water = (found[name] for name in data.schema.names[:3])
    return found.assign(strength=120 / 8 ** (water / (cement + 0.7 * slag)) * 28 / (4 + 0.85 * 28))


def report(title, judged):
    """The leanest mixes have the least margin and are the ones that get cast, so they are counted apart."""
    met, is_lean = judged["strength"] >= judged["asked"], judged.index < 3
    print(
        f"{title}: {met.sum()} of {len(met)} meet their strength, "
        f"and {met[is_lean].sum()} of the {is_lean.sum()} that are among a request's three leanest.",
        flush=True,
    )
    if "known" in judged:
        print(f"  Inside the judge's own domain: {met[judged['known']].sum()} of {judged['known'].sum()}.")


def share_warned(data):
    """Of the mixes, each against the domain of the nine folds that lack it."""
    warned = []
    for train, test in splits(deal(data, 10, 0)):
        domain, unseen = Domain.fit(data.take(train)), data.take(test)
        X = unseen.X[unseen.first_rows]
        warned += list(domain.warn(data.schema, X, domain.nearest(X)[0]) != "")
    return np.mean(warned)


def hypervolume(objectives, worst_co2):
    """The area of carbon and margin that the points beat, up to the worst carbon and from a margin of 0."""
    co2, shortfall = objectives[np.argsort(objectives[:, 0])].T
    return np.diff(np.minimum([*co2, worst_co2], worst_co2)) @ -np.minimum.accumulate(shortfall)


def random_mixes(problem, wanted):
    """Objectives of mixes that pass every constraint, the strength too.

    Few uniform draws are near a tested mix, so half are scattered around those, which also makes the rival
    stronger.
    """
    rng, space = np.random.default_rng(0), problem.space
    tested, found, drawn = space.kin.X, [], 0
    shape = (20_000, tested.shape[1])
    while sum(map(len, found)) < wanted:
        uniform = space.low + (space.high - space.low) * rng.random(shape)
        near = tested[rng.integers(len(tested), size=shape[0])]
        near = near + (near != 0) * (space.high - space.low) * rng.normal(0, 0.03, shape)
        objectives, violations = problem.evaluate(problem.repair(np.concatenate([uniform, near])))
        found.append(objectives[~violations.any(axis=1)])
        drawn += 2 * shape[0]
    return np.concatenate(found)[:wanted], drawn


def compare_search(name, model, wanted):
    strength = STRENGTHS[name][1]
    problem = DesignProblem.of(model, Request(strength=strength))
    worst = problem.space.ingredients.co2(model.data.X).max()
    start = time.perf_counter()
    sampled, drawn = random_mixes(problem, wanted)
    sampling, rival = time.perf_counter() - start, hypervolume(sampled, worst)
    ratios, seconds = [], []
    for seed in range(SEEDS):
        start = time.perf_counter()
        found = propose(replace(problem, request=Request(strength=strength, seed=seed)))
        seconds.append(time.perf_counter() - start)
        ratios.append(hypervolume(found.front.objectives, worst) / rival)
    print(
        f"{name}: hypervolume {min(ratios):.3f} to {max(ratios):.3f} times that of {wanted:,} feasible "
        f"mixes ({drawn:,} drawn), over {SEEDS} seeds. The search took at most {max(seconds):.1f} s, and "
        f"sampling {sampling / np.mean(seconds):.0f} times as long. Model: {', '.join(model.members)}.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--families", nargs="+", default=(), help="the default ones if not given")
    parser.add_argument("--trials", type=int, default=2, help="per family, for each model")
    parser.add_argument("--random", type=int, default=20_000, help="feasible mixes to sample")
    options = parser.parse_args()
    search = {"families": options.families, "trials": options.trials}
    for name, strengths in STRENGTHS.items():
        table = pd.read_csv(options.folder / f"{name}.csv")
        if {"precedent", "warnings", "search"} & set(options.parts):
            model = fit(table, **search)
        if "precedent" in options.parts:
            found = has_precedent(proposals(model, strengths), table)
            print(f"{name}: {found.sum()} of {len(found)} proposals have a precedent.", flush=True)
        if "warnings" in options.parts:
            print(f"{name}: {share_warned(model.data):.1%} of unseen mixes get a domain warning.", flush=True)
        if "halves" in options.parts:
            report(f"{name}, by the other half", judged_by_halves(table, strengths, **search))
        if "search" in options.parts:
            compare_search(name, model, options.random)
    if "simulated" in options.parts:
        for mixes in (30, 120):
            judged = [judged_by_truth(mixes, (30, 40), seed, **search) for seed in range(3)]
            report(f"{mixes} simulated concretes", pd.concat(judged))


if __name__ == "__main__":
    main()
