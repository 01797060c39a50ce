"""XGBoost's boosted trees."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.models.family import Family, Range, Settings, monotone_constraints
from pozzolan.models.library import Library
from pozzolan.models.training import Training


class _XGBoost(Library):
    name = module = "xgboost"
    packages = ("xgboost", "xgboost-cpu")
    advice = "On a Mac it needs OpenMP: brew install libomp. If it is not installed: pip install xgboost"

    def requirements(self, package: str, version: str) -> list[str]:
        if package == "xgboost":
            return super().requirements(package, version)
        # The smaller build has no wheel for macOS.
        return [
            f'xgboost-cpu=={version}; sys_platform != "darwin"',
            f'xgboost=={version}; sys_platform == "darwin"',
        ]

    def importances(self, learner: Any, features: int) -> np.ndarray:
        gains = learner.get_booster().get_score(importance_type="total_gain")
        return np.array([gains.get(f"f{i}", 0) for i in range(features)])

    def save(self, learner: Any, folder: Path) -> None:
        learner.save_model(folder / "learner.ubj")

    def load(self, folder: Path, classifies: bool) -> Any:
        learner = _learner(classifies)
        learner.load_model(folder / "learner.ubj")
        return learner


def _learner(classifies: bool, **settings: Any) -> Any:
    from xgboost import XGBClassifier, XGBRegressor

    return (XGBClassifier if classifies else XGBRegressor)(**settings, n_jobs=1)


def _build(training: Training, settings: Settings, seed: int) -> Any:
    if training.features.engineered:
        settings = {"max_bin": 64, **settings}  # a third faster, and a few hundred mixes need no finer cuts
    constraints = monotone_constraints(training)
    return _learner(training.classifies, **settings, monotone_constraints=constraints, random_state=seed)


def _first_rounds(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    predict = learner.predict_proba if classifies else learner.predict
    return [predict(F, iteration_range=(0, size)) for size in sizes]


XGBOOST = Family(
    "xgboost",
    "XGBoost",
    _build,
    {
        "learning_rate": Range(0.02, 0.3, start=0.06, log=True),
        "max_depth": Range(2, 8, start=4),
        "subsample": Range(0.4, 1, start=0.7),
        "colsample_bynode": Range(0.15, 1, start=0.4),
        "min_child_weight": Range(0.3, 20, start=1.0, log=True),
        "reg_lambda": Range(0.1, 30, start=3.0, log=True),
    },
    sizes=(10, 25, 50, 100, 200, 400),
    stages=_first_rounds,
    detrends=True,
    monotone_in_age=True,
    monotone_in_water=True,
    library=_XGBoost(),
)
