"""Each feature added since 0.1.0, on a small and a large simulated table, beside the nearest plain job.

    python -m benchmarks.features [--rows 240 5000]

Training has one trial of each family, on every core. A monitored log has ten batches for each of those rows.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pozzolan
from benchmarks.measuring import header, import_seconds, median_seconds, row, run, served_seconds
from tests.plant import Plant
from tests.simulated import SCHEMA, concretes

AGES, STRENGTH, SLUMP = (7, 28), SCHEMA.target.name, "Slump (mm)"
IMPORTS = "Importing MLflow and scikit-learn"
# Each model's name, what it is called here, and its options.
VARIANTS = {
    "two": ("two targets", ["--target", STRENGTH, "--target", SLUMP]),
    "rivals": ("LightGBM, CatBoost and MLP", ["--target", STRENGTH, "--families", "lightgbm,catboost,mlp"]),
    "borrowing": ("`--with` 1,000 rows", ["--target", STRENGTH, "--with", "other.csv"]),
}
COMMANDS = {
    "`pozzolan predict -o FILE.xlsx`, two targets": "predict two mixes.csv -o predicted.xlsx",
    "`pozzolan report`, with Word, LaTeX and Excel": "report rivals",
    "`pozzolan equation`, as a workbook and LaTeX": "equation plain -o equation.xlsx -o equation.tex",
    "`pozzolan suggest`, from a tenth of the rows": "suggest tested.csv --strength 40",
    "`pozzolan monitor`": "monitor plant log.csv",
}


def write_tables(rows, folder):
    mixes, plant = concretes(rows // len(AGES), AGES).to_frame(), Plant(30, a_day=rows / 250)
    noise = np.random.default_rng(0).normal(0, 10, rows // len(AGES)).repeat(len(AGES))
    tables = {
        "mixes": mixes.assign(**{SLUMP: (110 + 2.5 * (mixes["Water (kg/m3)"] - 180) + noise).round()}),
        "tested": mixes.head(rows // 10),
        "other": concretes(500, AGES, seed=1).to_frame(),
        "plant": plant.log(rows // 2),
        "log": plant.log(10 * rows, start=rows // 2),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return tables


def measure(rows, folder, imports):
    """Yields what was timed, what it is set against, and the seconds of both."""
    tables = write_tables(rows, folder)
    inputs = tables["mixes"][SCHEMA.names]

    def use(name, options):
        words = ["pozzolan", "train", "mixes.csv", "--name", name, "--trials", 1, *options]
        training, model = run(words, folder).seconds, pozzolan.load(name, folder)
        return {
            "`pozzolan train`": training,
            "Python: `predict`, all rows": median_seconds(partial(model.predict, inputs), 5),
            "Server: one row": served_seconds(f"models:/{name}/1", folder, inputs.iloc[0].to_dict()),
        }

    plain = use("plain", ["--target", STRENGTH])
    for name, (label, options) in VARIANTS.items():
        for what, seconds in use(name, options).items():
            yield f"{what}, {label}", "The default model", seconds, plain[what]
    dated = run(["pozzolan", "train", "plant.csv", "--trials", 1], folder).seconds
    yield "`pozzolan train`, a dated log", "The default model", dated, plain["`pozzolan train`"]
    for what, words in COMMANDS.items():  # 3 is an alarm
        yield what, IMPORTS, run(["pozzolan", *words.split()], folder, exits=(0, 3)).seconds, imports
    calls = {
        "equation": partial(pozzolan.equation, "plain", workspace=folder),
        "suggest": partial(pozzolan.suggest, tables["tested"], strength=40),
        "monitor": partial(pozzolan.monitor, pozzolan.load("plant", folder), tables["log"]),
    }
    for name, call in calls.items():
        yield f"Python: `{name}`", IMPORTS, median_seconds(call, 2), imports


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", nargs="+", type=int, default=[240, 5000])
    columns, imports = {}, import_seconds()
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            columns[f"{rows:,} rows"] = {
                (what, against): f"{ours / theirs:.2f} ({ours:.3g} s)"
                for what, against, ours, theirs in measure(rows, Path(folder), imports)
            }
    header("What", "As a ratio to", *columns)
    for names, *cells in pd.DataFrame(columns).itertuples():
        row(*names, *cells)


if __name__ == "__main__":
    main()
