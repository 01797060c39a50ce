"""Pozzolan's own Gaussian process."""

from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.models.family import Family, Upgrade
from pozzolan.models.gaussian_process import GaussianProcess
from pozzolan.models.gaussian_process.fitting import fit_process
from pozzolan.models.gaussian_process.stored import StoredProcess
from pozzolan.models.library import Library


class _Own(Library):
    name = "process"
    module = "pozzolan"
    packages = ()

    def fit(self, learner: Any, F: np.ndarray, z: np.ndarray) -> Any:
        return learner  # fitted as it was built, because it also needs each row's mix

    def save(self, learner: Any, folder: Path) -> None:
        learner.save(folder / "learner.json")

    def load(self, folder: Path, classifies: bool) -> Any:
        return GaussianProcess.load(folder / "learner.json")


class _FirstFormat(_Own):
    name = "pozzolan"

    def load(self, folder: Path, classifies: bool) -> Any:
        return StoredProcess.load(folder / "learner.json")


FIRST_FORMAT = _FirstFormat()  # no family fits it, but models of release 0.1.0 hold it
# Cross-validation takes a dozen fits and only weighs the process against the trees, so it gets one view.
# The costs are ratios of processor time, on tables of 400 to 1,500 rows.
_UPGRADES = (
    Upgrade({"views": 1, "steps": 2, "rows": 800}, {"views": 2, "rows": 1500}, cost=3.5),
    Upgrade({"views": 1}, {"views": "auto"}, cost=2),
)
GAUSSIAN_PROCESS = Family(
    "gaussian_process",
    "Gaussian process",
    lambda training, settings, seed: fit_process(training, seed, **settings),
    efforts=tuple(each.searched for each in _UPGRADES),
    upgrades=_UPGRADES,
    prior_weight=8,  # tuned families win small leads by luck, which cost 1.6% in error on unseen mixes
    monotone_in_age=True,
    monotone_in_water=True,
    library=_Own(),
    classifies=False,
)
