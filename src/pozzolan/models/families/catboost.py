"""CatBoost's boosted symmetric trees."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.models.family import Family, Range, Settings, monotone_constraints
from pozzolan.models.library import INSTALL_BOOSTING, Library
from pozzolan.models.training import Training


class _CatBoost(Library):
    name = module = "catboost"
    packages = ("catboost",)
    advice = INSTALL_BOOSTING
    importance = "change in predictions"

    def fit(self, learner: Any, F: np.ndarray, z: np.ndarray) -> Any:
        from catboost import CatBoostError

        try:
            return learner.fit(F, z)
        except CatBoostError as error:
            raise ValueError(str(error)) from error

    def predict(self, learner: Any, F: np.ndarray, classifies: bool) -> np.ndarray:
        return _first_rounds(learner, F, [learner.tree_count_], classifies)[0]

    def importances(self, learner: Any, features: int) -> np.ndarray:
        """CatBoost keeps no gains. This is how far the splits on each feature move the predictions."""
        return np.nan_to_num(learner.get_feature_importance(type="PredictionValuesChange", thread_count=1))

    def save(self, learner: Any, folder: Path) -> None:
        learner.save_model(str(folder / "learner.cbm"))

    def load(self, folder: Path, classifies: bool) -> Any:
        return _learner(classifies).load_model(str(folder / "learner.cbm"))


def _learner(classifies: bool, **settings: Any) -> Any:
    from catboost import CatBoostClassifier, CatBoostRegressor

    kind = CatBoostClassifier if classifies else CatBoostRegressor
    return kind(**settings, thread_count=1, logging_level="Silent", allow_writing_files=False)


def _build(training: Training, settings: Settings, seed: int) -> Any:
    if training.features.engineered:
        settings = {
            "border_count": 32,  # faster, and a few hundred mixes need no finer cuts
            "leaf_estimation_iterations": 1,  # for classes, its default changes with the number of trees
            **settings,
        }
    if constraints := monotone_constraints(training):
        # A constraint turns on shrinking, which would make the first trees depend on how many follow.
        settings = {"monotone_constraints": list(constraints), "model_shrink_rate": 0, **settings}
    return _learner(training.classifies, **settings, allow_const_label=True, random_seed=seed)


def _first_rounds(learner: Any, F: np.ndarray, sizes: Sequence[int], classifies: bool) -> list[np.ndarray]:
    predict = learner.predict_proba if classifies else learner.predict
    return [predict(F, ntree_end=size, thread_count=1) for size in sizes]


CATBOOST = Family(
    "catboost",
    "CatBoost",
    _build,
    {
        "learning_rate": Range(0.02, 0.3, start=0.08, log=True),
        "depth": Range(3, 8, start=5),
        "l2_leaf_reg": Range(0.3, 30, start=3.0, log=True),
        "random_strength": Range(0.1, 10, start=1.0, log=True),
        "rsm": Range(0.2, 1, start=0.5),
    },
    sizes=(10, 25, 50, 100, 200, 400, 600),
    stages=_first_rounds,
    max_rows=50_000,  # bounds the time that a large table takes
    detrends=True,
    monotone_in_age=True,
    monotone_in_water=True,
    library=_CatBoost(),
)
