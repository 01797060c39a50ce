"""`pozzolan train` with four ensembles against benchmarks/notebook.py, on one core and one held-out fold.

python -m benchmarks.study TABLE.csv... [--trials 25]
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks import panel
from benchmarks.accuracy import rmse
from benchmarks.measuring import header, row, run, use_one_core

FAMILIES = "random_forest,adaboost,gradient_boosting,xgboost"


def contest(table, trials, ours):
    held = table.folds == 0
    train = table.rows[~held] if ours else table.rows[~held].assign(mix=table.mixes[~held])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.to_csv(folder / "train.csv", index=False)
        table.rows[held].drop(columns=table.target).to_csv(folder / "test.csv", index=False)
        if ours:
            search = ["--families", FAMILIES, "--trials", trials, "--jobs", 1]
            cost = run(["pozzolan", "train", "train.csv", "--target", table.target, *search], folder)
            run(["pozzolan", "predict", "train", "test.csv", "-o", "predicted.csv"], folder)
        else:
            cost = run(["python", Path(__file__).with_name("notebook.py"), trials], folder)
        answers = pd.read_csv(folder / "predicted.csv")
    return cost.seconds, rmse(answers.assign(measured=table.rows[table.target][held].to_numpy()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=25)
    parser.add_argument("--core", type=int, default=0)
    options = parser.parse_args()
    use_one_core(options.core)
    header("Table", "Ours, s", "Script, s", "Times faster", "Our RMSE", "Script's RMSE")
    for path in options.tables:
        ours, theirs = (contest(panel.read(path), options.trials, each) for each in (True, False))
        row(path.stem, ours[0], theirs[0], theirs[0] / ours[0], ours[1], theirs[1])


if __name__ == "__main__":
    main()
