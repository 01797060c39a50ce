"""Pozzolan's own Gaussian process."""

from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.data.mixes import MIXES_FOR_A_SEARCH
from pozzolan.models.family import Family, Settings, Upgrade
from pozzolan.models.gaussian_process import GaussianProcess
from pozzolan.models.gaussian_process.fitting import fit_process
from pozzolan.models.gaussian_process.stored import StoredProcess
from pozzolan.models.library import Library
from pozzolan.models.training import Training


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


def _build(training: Training, settings: Settings, seed: int) -> GaussianProcess:
    """A few mixes among many borrowed ones would get the scatter of those, often twice their own."""
    process, data = fit_process(training, seed, **settings), training.data
    own = data.take(data.sources == "")
    if not 0 < len(own) < len(data) or own.mix_count >= MIXES_FOR_A_SEARCH or not process.space.knowledge:
        return process
    return process.replace(alone=fit_process(Training.prepare(own), seed, **settings))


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
    _build,
    efforts=tuple(each.searched for each in _UPGRADES),
    upgrades=_UPGRADES,
    prior_weight=8,  # tuned families win small leads by luck, which cost 1.6% in error on unseen mixes
    monotone_in_age=True,
    monotone_in_water=True,
    library=_Own(),
    classifies=False,
)
