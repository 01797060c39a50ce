"""The default model of the UCI table, and the commands, each beside what a user would otherwise run.

python -m benchmarks.rivals [--workspace DIR]
"""

import argparse
import tempfile
from pathlib import Path

import mlflow.sklearn
import numpy as np
import shap
from sklearn.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits

import pozzolan
from benchmarks.measuring import header, import_seconds, median_seconds, row, run, served_seconds
from pozzolan.data.catalogue import fetch
from pozzolan.explain.shapley import explain


def compare(what, ours, theirs):
    row(what, f"{ours * 1000:,.1f} ms", f"{theirs * 1000:,.1f} ms", ours / theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--workspace", type=Path, help="one that has the model 'hpc' already, to save a minute"
    )
    parser.add_argument("--explained", type=int, default=200, help="rows for SHAP")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        file, folder = fetch("hpc", scratch), options.workspace
        if not folder:
            run(["pozzolan", "train", file], folder := scratch)
        model = pozzolan.load("hpc/latest", folder)
        inputs = model.data.to_frame()[model.schema.names]
        forest = RandomForestRegressor(300, random_state=0).fit(inputs, model.data.y)
        plain = {"serialization_format": "cloudpickle", "pip_requirements": ["scikit-learn"]}
        mlflow.sklearn.save_model(forest, scratch / "forest", input_example=inputs.head(), **plain)
        header("What", "Ours", "Rival", "Ratio")

        mix = inputs.iloc[0].to_dict()
        served = (
            served_seconds("models:/hpc/latest", folder, mix),
            served_seconds(scratch / "forest", scratch, mix),
        )
        compare("One served row, against a 300-tree forest", *served)

        rng = np.random.default_rng(0)
        many = inputs.sample(100_000, replace=True, random_state=0) * rng.normal(1, 0.03, (100_000, len(mix)))
        with threadpool_limits(1):
            bulk = (median_seconds(lambda each=each: each.predict(many), 3) for each in (model, forest))
            compare("100,000 rows in Python, against that forest", *bulk)
            X, found = model.data.X[rng.permutation(len(inputs))[: options.explained]], []
            generic = shap.Explainer(model.estimate, model.data.X)
            generic(X[:1])  # its first call compiles
            ours = median_seconds(lambda: found.append(explain(model, X)[0]), 1)
            compare(
                f"SHAP for {len(X)} rows, against `shap.Explainer`",
                ours,
                median_seconds(lambda: found.append(generic(X, silent=True)), 1),
            )
        importances = [np.abs(each.values).mean(axis=0) for each in found]

        def command(*words):
            return np.median([run(words, folder).seconds for _ in range(5)])

        imports = import_seconds()
        for words in (["--help"], ["inspect", file], ["predict", "hpc/latest", file]):
            what = f"`pozzolan {words[0]}`, against importing MLflow and scikit-learn"
            compare(what, command("pozzolan", *words), imports)
        gaps = np.abs(np.subtract(*importances)) / importances[1].sum()
        print(f"\nSHAP importances differ by {gaps.sum():.1%} of their total, summed over inputs.")
        print(f"No input's differs by more than {gaps.max():.1%} of the total.")


if __name__ == "__main__":
    main()
