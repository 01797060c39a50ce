"""Trains on a few of each table's mixes, and scores the rest.

python -m benchmarks.few_mixes LAB.csv... [--mixes 3 5 10] [--draws 3] [--with OTHER...]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from pozzolan.data.compiling import compile_files
from pozzolan.data.spec import DataSpec
from pozzolan.evaluation.borrowing import choose_borrowing
from pozzolan.evaluation.nested import evaluate
from pozzolan.evaluation.other_tables import read_other_tables
from pozzolan.recipe.sections import Search
from pozzolan.scoring.coverage import share_within
from pozzolan.scoring.metrics import loss
from pozzolan.scoring.planning import plan_folds
from pozzolan.search.problem import Problem
from pozzolan.search.tuning import create_studies, tune
from pozzolan.workers.local import InlineWorker


def measure(data, mixes, seed, others):
    chosen = np.isin(data.mixes, np.random.default_rng(seed).choice(np.unique(data.mixes), mixes, False))
    own, rest, search, workers = data.take(chosen), data.take(~chosen), Search(), InlineWorker()
    problem = Problem(own, plan_folds(own, 0), True, 0, read_other_tables([own], others)[0].data)
    tuning = choose_borrowing(
        problem, tune(problem, search, create_studies(problem, search), workers), workers
    )
    done = evaluate(problem, tuning, workers, 0.9, {}, {})
    (lower, upper), rmse = done.model.bounds(rest.X), loss(rest.y, done.model.estimate(rest.X))
    low, high = done.evaluation.test_intervals["rmse"]
    return {
        "mixes": mixes,
        "RMSE": rmse,
        "reported": done.evaluation.test["rmse"],
        "within its interval": low <= rmse <= high,
        "intervals held": share_within(rest.y, lower, upper),
        "width": np.mean(upper - lower),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--mixes", nargs="+", type=int, default=[3, 5, 10])
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--with", dest="others", nargs="+", default=[])
    given = parser.parse_args()
    tables = [compile_files(DataSpec(files=(file,)), Path()).dataset for file in given.files]
    results = pd.DataFrame(
        measure(table, mixes, seed, given.others)
        for table in tables
        for mixes in given.mixes
        if table.mix_count > mixes
        for seed in range(given.draws)
    ).groupby("mixes")
    print(results.mean().assign(worst=results["RMSE"].max()).round(3).to_string())
