"""Error on unseen mixes, on one core, through the command line: train on four folds, predict the fifth.

    python -m benchmarks.accuracy TABLE.csv... [--budget 60] [--peer autogluon --peer-python ENV/bin/python]

The peers are optional: `pip install "autogluon.tabular[lightgbm,catboost,xgboost,fastai]" "flaml[automl]"`
in another environment. They are told which rows are one mix.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import panel
from benchmarks.measuring import header, row, run, use_one_core


def one_fold(table, held, options):
    with tempfile.TemporaryDirectory() as name:
        folder, train = Path(name), table.rows[~held]
        table.rows[held].drop(columns=table.target).to_csv(folder / "test.csv", index=False)
        (train.assign(mix=table.mixes[~held]) if options.peer else train).to_csv(
            folder / "train.csv", index=False
        )
        if options.peer:
            script = Path(__file__).with_name("peers.py")
            whole = fitting = run([options.peer_python, script, options.peer, options.budget], folder).seconds
        else:
            limits = ["--budget", options.budget, "--jobs", 1, "--json"]
            cost = run(["pozzolan", "train", "train.csv", "--target", table.target, *limits], folder)
            whole, fitting = cost.seconds, json.loads(cost.output)["seconds"]
            run(["pozzolan", "predict", "train", "test.csv", "-o", "predicted.csv"], folder)
        answers = pd.read_csv(folder / "predicted.csv")
    measured = table.rows[table.target][held].to_numpy()
    return answers.assign(measured=measured, fitting=fitting, other=whole - fitting)


def rmse(answers):
    return float(np.sqrt(np.mean((answers["prediction"] - answers["measured"]) ** 2)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--budget", type=int, default=60)
    parser.add_argument("--peer", choices=["autogluon", "flaml"])
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--leaky", action="store_true", help="split rows at random, as most papers do")
    parser.add_argument("--core", type=int, default=0)
    options = parser.parse_args()
    use_one_core(options.core)
    ours = ["Longest other, s", "Covered", "Width", "Warned", "RMSE warned", "RMSE others"] * (
        not options.peer
    )
    header("Table", "RMSE", "Longest fitting, s", *ours)
    for path in options.tables:
        table = panel.read(path)
        folds = np.random.default_rng(0).permutation(table.folds) if options.leaky else table.folds
        answers = pd.concat([one_fold(table, folds == fold, options) for fold in np.unique(folds)])
        cells = [path.stem, f"{rmse(answers):.3f}", answers["fitting"].max()]
        if not options.peer:
            warned = answers["warning"].notna()
            covered = answers["measured"].between(answers["lower"], answers["upper"]).mean()
            cells += [answers["other"].max(), f"{covered:.1%}", (answers["upper"] - answers["lower"]).mean()]
            cells += [f"{warned.mean():.1%}", rmse(answers[warned]), rmse(answers[~warned])]
        row(*cells)


if __name__ == "__main__":
    main()
