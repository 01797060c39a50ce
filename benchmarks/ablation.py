"""What each idea in the default model contributes to its error on unseen mixes.

    python -m benchmarks.ablation FOLDER

FOLDER holds CSV tables with a `mix` column and a `fold` column that keeps mixes whole. Each row of the
result takes one idea out of a family, at its starting settings, and gives the pooled RMSE over the folds.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pozzolan.data.compiling import compile_files
from pozzolan.data.dataset import Dataset
from pozzolan.data.spec import DataSpec
from pozzolan.models import features, training
from pozzolan.models.families import DEFAULT_FAMILIES, FAMILIES
from pozzolan.models.family import SIZE, Family
from pozzolan.models.gaussian_process import covariance, fitting, likelihood
from pozzolan.models.knowledge import Knowledge
from pozzolan.models.scale import Scale

Table = tuple[Dataset, np.ndarray]
Variant = tuple[str, Family, dict[str, Any], AbstractContextManager[Any]]


def without_term(term: int) -> AbstractContextManager[Any]:
    variances = likelihood.LOG_VARIANCES.copy()
    variances[:, term] = -np.inf
    return patch.object(likelihood, "LOG_VARIANCES", variances)


def variants(family: Family) -> Iterator[Variant]:
    """The family as it is, then with one thing changed."""
    yield "as it is", family, {}, nullcontext()
    yield "no ratios or totals", family, {}, patch.object(features, "_ratios", lambda schema: [])
    if family.name != "gaussian_process":  # whose prior needs the root
        linear = patch.object(Scale, "fit", lambda y, *_: Scale(root=False, mean=y.mean(), sd=y.std()))
        yield "no square root of the target", family, {}, linear
    yield "free to fall with age", family, {}, patch.object(training, "gains_with_age", lambda *_: False)
    if family.name == "xgboost":
        yield (
            "free to rise with water",
            family,
            {},
            patch.object(training.Ingredients, "find", lambda *_: None),
        )
    if family.detrends:
        yield "no linear trend", replace(family, detrends=False), {}, nullcontext()
    if family.name == "gaussian_process":
        yield "two or four views, as served", family, {"views": "auto"}, nullcontext()
        yield "no general knowledge", family, {}, patch.object(Knowledge, "fit", lambda *_: None)
        yield "free to rise with water", family, {}, patch.object(fitting, "WATER_ROUNDS", 0)
        yield "hyperparameters left at the prior", family, {"steps": 0}, nullcontext()
        yield "20 steps, not 6", family, {"steps": 20}, nullcontext()
        yield "no Matérn 1/2 term", family, {}, without_term(covariance.ROUGH)
        yield "no linear term", family, {}, without_term(covariance.LINEAR)
        yield "no effect of series", family, {}, without_term(covariance.SERIES)
        yield "no effect per batch", family, {}, without_term(covariance.OWN)


def read(path: Path, target: str) -> Table:
    frame = pd.read_csv(path)
    with tempfile.TemporaryDirectory() as folder:
        frame.drop(columns=["mix", "fold"]).to_csv(Path(folder, path.name), index=False)
        data = compile_files(DataSpec(files=(path.name,), target=target), Path(folder)).dataset
    rows = [int(origin.rpartition(":")[2]) - 2 for origin in data.origins]
    return data, frame["fold"].to_numpy()[rows]


def rmse(table: Table, family: Family, changes: dict[str, Any]) -> float:
    data, folds = table
    size = {SIZE: family.final_size or family.sizes[-1]} if family.sizes else {}
    predicted = np.empty(len(data))
    for fold in np.unique(folds):
        prepared = training.Training.prepare(data.take(folds != fold))
        member = family.fit(prepared, {**family.starts[-1], **size, **changes}, seed=0)
        predicted[folds == fold] = member.predict(data.X[folds == fold], data.sources[folds == fold])
    return float(np.sqrt(np.mean((predicted - data.y) ** 2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", default="Compressive strength (MPa)")
    arguments = parser.parse_args()
    tables = {path.stem: read(path, arguments.target) for path in sorted(arguments.folder.glob("*.csv"))}
    print("| Family | Variant |", " | ".join(tables), "| Change in geometric mean |")
    print("|---|---|" + "---:|" * (len(tables) + 1))
    for name in DEFAULT_FAMILIES:
        whole = None
        for label, family, changes, change in variants(FAMILIES[name]):
            with change, threadpool_limits(1):
                errors = np.array([rmse(table, family, changes) for table in tables.values()])
            whole = errors if whole is None else whole
            cells = " | ".join(f"{error:.2f}" for error in errors)
            print(
                f"| `{name}` | {label} | {cells} | {np.expm1(np.log(errors / whole).mean()):+.1%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
