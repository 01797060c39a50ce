"""The equation's RMSE on unseen mixes: choose and fit it on four folds, and predict the fifth.

    python -m benchmarks.equation TABLE.csv... [--model-rmse 5.11 ...] [--terms 12]

`--model-rmse` takes the full model's figure for each table, as `benchmarks.accuracy` measures it.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks import panel
from benchmarks.measuring import header, row
from pozzolan.equations.fitting import MOST_TERMS, fit_equation


def measure(path, most_terms):
    """The RMSE of all rows and of those in range, the mean number of terms, and processor seconds a fit."""
    table = panel.read(path)
    data = panel.dataset(table.rows)
    errors, in_range, terms, started = [], [], [], time.process_time()
    for fold in np.unique(table.folds):
        train, test = data.take(table.folds != fold), data.take(table.folds == fold)
        equation = fit_equation(train, most_terms)
        errors += list(np.nan_to_num(equation.estimate(test.X), nan=train.y.mean()) - test.y)
        in_range += list(equation.is_in_range(test.X))
        terms.append(len(equation.terms))
    squares, seconds = np.square(errors), (time.process_time() - started) / len(terms)
    return np.sqrt(squares.mean()), np.sqrt(squares[in_range].mean()), np.mean(terms), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--model-rmse", nargs="+", type=float)
    parser.add_argument("--terms", type=int, default=MOST_TERMS)
    options = parser.parse_args()
    header("Table", "RMSE", "RMSE in range", "Terms", "Processor seconds", "Over the full model")
    ratios = []
    for path, full in zip(options.tables, options.model_rmse or [np.nan] * len(options.tables), strict=True):
        figures = measure(path, options.terms)
        ratios.append(figures[0] / full)
        row(path.stem, *(f"{figure:.2f}" for figure in (*figures, ratios[-1])))
    if options.model_rmse:
        print(f"\nGeometric mean over the full model: {np.exp(np.log(ratios).mean()):.2f}")


if __name__ == "__main__":
    main()
