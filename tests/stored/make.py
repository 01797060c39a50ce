"""Makes the stored workspace of this format version, from simulated data: python -m tests.stored.make

Once a release has shipped, its archive is never made again. A new format gets a new one beside it.
"""

import getpass
import re
import socket
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import chdir, closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import yaml

import pozzolan
from pozzolan.api.inspect import read_data
from pozzolan.api.train import run_stages
from pozzolan.listener import Listener
from pozzolan.models.families import FAMILIES
from pozzolan.scoring.metrics import score
from pozzolan.search.selection import BLEND, select
from pozzolan.tracking.workspace import FORMAT_VERSION, Workspace
from pozzolan.workers.local import InlineWorker
from tests.simulated import concretes, graded

HERE = Path(__file__).resolve().parent
MODELS = {
    "strength": (
        lambda mixes, seed: concretes(mixes, (7, 28), seed),
        "gaussian_process xgboost random_forest",
    ),
    "grade": (lambda mixes, seed: graded(mixes, seed=seed), "linear svm"),
}


def select_all(problem, partition, bests):
    """An equal blend wins whatever the scores, so that every kind of learner is stored."""
    selection = select(problem, partition, bests)
    y, folds = problem.data.y[partition.train], partition.places[partition.train]
    mean = np.mean([trial.outcome.predicted for trial, _ in bests], axis=0)
    by_fold = [score(y[folds == fold], mean[folds == fold]) for fold in np.unique(folds)]
    return selection.replace(
        blend=dict.fromkeys(selection.candidates, 1 / len(bests)),
        cv=selection.cv | {BLEND: score(y, mean)},
        folds=selection.folds | {BLEND: by_fold},
        winner=BLEND,
        predicted=mean,
    )


def train(name, simulate, families):
    data = simulate(105, 0)
    data.to_frame().to_csv(f"{name}.csv", index=False)
    recipe = {
        "data": {"files": [f"{name}.csv"], "target": data.schema.target.name},
        "search": {"families": families.split(), "trials": 2},
        "explain": {"rows": 5},
    }
    Path(f"{name}.yaml").write_text(yaml.safe_dump(recipe))
    few_trees = replace(FAMILIES["random_forest"], final_size=10)  # keeps the archive small
    with patch("pozzolan.search.tuning.select", select_all), patch.dict(FAMILIES, random_forest=few_trees):
        run_stages(*read_data(f"{name}.yaml", {}), Workspace(), InlineWorker(), Listener())
    new = simulate(8, 1).to_frame().iloc[:, :-1]
    new.iloc[0, 2], new.iloc[1, 0] = np.nan, 900  # a blank, and a mix far from the others
    new.join(pozzolan.load(name).predict(new)).to_csv(f"{name}-expected.csv", index=False)


def check_for_names(path, text):
    assert not {getpass.getuser(), socket.gethostname()} & set(re.findall(r"[\w.-]+", text)), path


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main():
    with tempfile.TemporaryDirectory(prefix="workspace-", dir="/tmp") as folder, chdir(folder):
        for name, (simulate, families) in MODELS.items():
            train(name, simulate, families)
        # Figures would be most of the archive, and nothing reads them back.
        left_out = ("*.png", "*.lock", "*.pyc", "*.db-wal", "*.db-shm")
        for name in ("mlflow.db", "optuna.db"):
            with closing(sqlite3.connect(name)) as connection:
                connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
                check_for_names(name, "\n".join(connection.iterdump()))
        files = [path for path in Path().rglob("*") if path.is_file() and not any(map(path.match, left_out))]
        private = [str(HERE.parents[1]), f"{Path.home()}/", sys.prefix, sys.base_prefix]
        for path in files:
            assert not [place for place in private if place.encode() in path.read_bytes()], path
            if path.suffix in ("", ".yaml", ".csv", ".txt"):  # in a learner's JSON, "root" names a scale
                check_for_names(path, path.read_text())
        with tarfile.open(target := HERE / f"format-{FORMAT_VERSION}.tar.xz", "w:xz", preset=9) as archive:
            for path in sorted(files):
                archive.add(path, filter=anonymous)
    print(f"{target.name}: {target.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
