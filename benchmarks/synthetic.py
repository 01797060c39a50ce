"""Whether 350 synthetic rows help a model of 30, 60 or 120 mixes, judged on all the table's other mixes.

    python -m benchmarks.synthetic TABLE.csv... [--repeats 5]

Each cell is the RMSE over that of the same family on the real rows alone: the geometric mean over the
tables and the draws of mixes. Below 1, synthetic rows helped. Families have their starting settings.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from benchmarks import panel
from benchmarks.measuring import header, row
from pozzolan.evaluation.expansions import expand_labelled
from pozzolan.models.families import FAMILIES
from pozzolan.models.family import SIZE
from pozzolan.models.training import Training
from pozzolan.recipe.sections import Synthesis
from pozzolan.scoring.metrics import loss

JUDGED = ("gaussian_process", "xgboost", "random_forest")
LABELS = ("copula", "model")


def error(name, train, test):
    family = FAMILIES[name]
    settings = {**family.starts[0], **({SIZE: family.sizes[-1]} if family.sizes else {})}
    return loss(test.y, family.fit(Training.prepare(train), settings, 0).predict(test.X))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    datasets = [panel.dataset(panel.read(path).rows) for path in options.tables]
    header(
        "Mixes",
        "Family",
        *(f"{labels} labels, {trained_on}" for labels in LABELS for trained_on in ("alone", "added")),
    )
    for size in (30, 60, 120):
        ratios = defaultdict(list)
        for data in datasets:
            for seed in range(options.repeats):
                chosen = np.isin(
                    data.mixes, np.random.default_rng(seed).permutation(np.unique(data.mixes))[:size]
                )
                real, test = data.take(chosen), data.take(~chosen)
                made = [expand_labelled(real, Synthesis(rows=350, labels=each), seed).data for each in LABELS]
                for name in JUDGED:
                    errors = [error(name, train, test) for rows in made for train in (rows, real.join(rows))]
                    ratios[name].append(np.divide(errors, error(name, real, test)))
        for name in JUDGED:
            row(size, name, *(f"{ratio:.2f}" for ratio in gmean(ratios[name])))


if __name__ == "__main__":
    main()
