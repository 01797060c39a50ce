"""What Pozzolan needs from the library behind a learner. The defaults suit any that copies scikit-learn."""

import pickle
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.errors import PozzolanError

INSTALL_BOOSTING = "It is in an extra. In Pozzolan's clone: pip install '.[boosting]'"


class Library:
    """A family on another library subclasses this in its own file, and overrides what differs."""

    name = "scikit-learn"  # stored with each learner, so it never changes
    module = "sklearn.ensemble"  # imported only when a learner is fitted or loaded
    packages: tuple[str, ...] = ("scikit-learn",)  # its names on PyPI. The first suits every platform.
    advice = "Install it: pip install scikit-learn"
    importance = "gain"  # what `importances` measures of a split

    @cached_property
    def import_error(self) -> str | None:
        """Why the library cannot be imported, and what to install. None if it can be."""
        try:
            import_module(self.module)
        except Exception:  # a missing system library raises the package's own kind of error
            return f"{self.name} cannot be imported. {self.advice}"
        return None

    def require(self) -> None:
        if self.import_error:
            raise PozzolanError(self.import_error)

    def requirements(self, package: str, version: str) -> list[str]:
        """Lines of a requirements file that install this version on any platform."""
        return [f"{package}=={version}"]

    def fit(self, learner: Any, F: np.ndarray, z: np.ndarray) -> Any:
        return learner.fit(F, z)

    def predict(self, learner: Any, F: np.ndarray, classifies: bool) -> np.ndarray:
        if classifies:
            return learner.predict_proba(F)
        # A forest's own `predict` spends milliseconds on dispatch before it reads the first row.
        if type(learner).__name__ in ("ExtraTreesRegressor", "RandomForestRegressor"):
            rows, trees = F.astype(np.float32, order="C"), learner.estimators_
            return np.divide(sum(each.tree_.predict(rows) for each in trees), len(trees))
        return learner.predict(F)

    def importances(self, learner: Any, features: int) -> np.ndarray:
        """How much the splits on each feature lowered the loss, on any scale. Asked only of ensembles."""
        if not hasattr(learner, "estimators_features_"):
            return np.nan_to_num(learner.feature_importances_)
        # In bagging, each tree numbers its own features.
        trees = zip(learner.estimators_features_, learner.estimators_, strict=True)
        return np.sum([np.bincount(own, tree.feature_importances_, features) for own, tree in trees], axis=0)

    def save(self, learner: Any, folder: Path) -> None:
        """Must pickle no class of Pozzolan's, so that those can be renamed and moved."""
        (folder / "learner.pkl").write_bytes(pickle.dumps(learner, protocol=5))

    def load(self, folder: Path, classifies: bool) -> Any:
        from pozzolan.models.pickles import load_learner

        return load_learner(folder / "learner.pkl")
