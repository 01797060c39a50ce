"""Stores a model with every family of number and one with every family of class, under these libraries.

Run `python -m tests.stored.make_learners` when requirements.txt takes a new minor version of scikit-learn.
"""

import tarfile
import tempfile
from pathlib import Path

import sklearn

from pozzolan.models.storage import save_model
from tests.fitted import CLASSIFIERS, REGRESSORS, fitted
from tests.simulated import concretes, graded
from tests.stored.make import HERE, anonymous


def main():
    minor = ".".join(sklearn.__version__.split(".")[:2])
    with tempfile.TemporaryDirectory() as folder:
        save_model(fitted(concretes(12, (7, 28)), *REGRESSORS, size=3), Path(folder, "strength"))
        save_model(fitted(graded(24, ("a", "b", "c")), *CLASSIFIERS, size=3), Path(folder, "grade"))
        with tarfile.open(HERE / f"scikit-learn-{minor}.tar.xz", "w:xz", preset=9) as archive:
            archive.add(folder, ".", filter=anonymous)


if __name__ == "__main__":
    main()
