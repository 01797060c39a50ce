"""One fitted learner with its preprocessing: user's columns in, user's unit out."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from pozzolan.learn.curves import Ages
from pozzolan.learn.features import Features
from pozzolan.learn.gaussian_process import GaussianProcess
from pozzolan.learn.scale import Scale
from pozzolan.learn.trend import Trend
from pozzolan.record import Record

Library = Literal["scikit-learn", "xgboost", "pozzolan"]
Predict = Callable[[np.ndarray], np.ndarray]  # from rows of inputs to a number, or probabilities, for each


class Wrapping(Record):
    """What surrounds the learner, as it is stored.

    With a `trend`, the learner learns what the trend leaves. With `ages`, it answers with a whole curve.
    Trees answer in `steps`, so they are asked at those ages alone: 27 days is not to be read as 7.
    `doubt` is the share of probability that is spread over all classes: a few mixes make nothing certain.
    """

    library: Library
    features: Features
    scale: Scale | None
    trend: Trend | None = None
    ages: Ages | None = None
    steps: Ages | None = None
    doubt: float = 0

    def predict(self, X: np.ndarray, ask: Callable[[np.ndarray], Iterable[np.ndarray]]) -> list[np.ndarray]:
        """Each of the answers that `ask` gives for these rows' features, in the user's terms."""
        F = self.features.transform(X)
        if not self.steps:
            return [self._unwrap(F, answer) for answer in ask(F)]
        F, join = self.steps.bridge(F)
        return [join(self._unwrap(F, answer)) for answer in ask(F)]

    def _unwrap(self, F: np.ndarray, answer: np.ndarray) -> np.ndarray:
        if self.scale is None:
            return (1 - self.doubt) * answer.astype(float) + self.doubt / answer.shape[1]
        answer = answer.reshape(len(F), -1)
        answer = self.ages.read(answer, self.ages.split(F)[1]) if self.ages else answer[:, 0]
        return self.scale.back(answer + self.trend.at(F) if self.trend else answer)


@dataclass(frozen=True, eq=False)
class Member:
    wrapping: Wrapping
    learner: Any

    def predict(self, X: np.ndarray) -> np.ndarray:
        """A number per row, or for classes a row of probabilities."""
        return self.wrapping.predict(X, lambda F: [self._answer(F)])[0]

    def _answer(self, F: np.ndarray) -> np.ndarray:
        if self.wrapping.scale is None:
            return self.learner.predict_proba(F)
        if self.wrapping.library == "scikit-learn":
            from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

            # A forest's own `predict` spends milliseconds on dispatch before it reads the first row.
            if isinstance(self.learner, ExtraTreesRegressor | RandomForestRegressor):
                rows, trees = F.astype(np.float32, order="C"), self.learner.estimators_
                return np.divide(sum(each.tree_.predict(rows) for each in trees), len(trees))
        return self.learner.predict(F)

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
        from pozzolan.learn.pickles import load_learner  # other members need no scikit-learn

        return cls(wrapping, load_learner(folder / "learner.pkl"))
