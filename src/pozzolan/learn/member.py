"""One fitted learner with its preprocessing: user's columns in, user's unit out."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from pozzolan.learn.features import Features
from pozzolan.learn.gaussian_process import GaussianProcess
from pozzolan.learn.scale import Scale
from pozzolan.record import Record

Library = Literal["scikit-learn", "xgboost", "pozzolan"]


class Wrapping(Record):
    """What surrounds the learner, as it is stored."""

    library: Library
    features: Features
    scale: Scale | None


@dataclass(frozen=True, eq=False)
class Member:
    wrapping: Wrapping
    learner: Any

    def predict(self, X: np.ndarray) -> np.ndarray:
        """A number per row, or for classes a row of probabilities."""
        F = self.wrapping.features.transform(X)
        scale = self.wrapping.scale
        return scale.back(self.learner.predict(F)) if scale else self.learner.predict_proba(F).astype(float)

    def save(self, folder: Path) -> None:
        """No class of ours is pickled, so that ours can be renamed and rewritten."""
        self.wrapping.save(folder / "member.json")
        if self.wrapping.library == "xgboost":
            self.learner.save_model(folder / "learner.ubj")
        elif self.wrapping.library == "pozzolan":
            self.learner.save(folder / "learner.json")
        else:
            (folder / "learner.pkl").write_bytes(pickle.dumps(self.learner, protocol=5))

    @classmethod
    def load(cls, folder: Path) -> Self:
        wrapping = Wrapping.load(folder / "member.json")
        if wrapping.library == "xgboost":
            from xgboost import XGBClassifier, XGBRegressor

            learner = (XGBRegressor if wrapping.scale else XGBClassifier)(n_jobs=1)
            learner.load_model(folder / "learner.ubj")
            return cls(wrapping, learner)
        if wrapping.library == "pozzolan":
            return cls(wrapping, GaussianProcess.load(folder / "learner.json"))
        return cls(wrapping, pickle.loads((folder / "learner.pkl").read_bytes()))
