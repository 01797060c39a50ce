"""One fitted learner with its preprocessing: user's columns in, user's unit out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pozzolan.models.curves import Ages
from pozzolan.models.features import Features
from pozzolan.models.gaussian_process import GaussianProcess
from pozzolan.models.library import Library
from pozzolan.models.scale import Scale
from pozzolan.models.trend import Trend
from pozzolan.record import Record

Predict = Callable[[np.ndarray], np.ndarray]  # from rows of inputs to a number, or probabilities, for each


class Wrapping(Record):
    """The steps before and after the learner, as they are stored.

    With a `trend`, the learner learns the trend's residuals. With `ages`, it predicts a whole curve.
    Trees are step functions, so they are asked only at the tested ages, `steps`, and interpolated between.
    `doubt` is label smoothing: the share of probability that is spread evenly over the classes.
    """

    library: str
    features: Features
    scale: Scale | None
    trend: Trend | None = None
    ages: Ages | None = None
    steps: Ages | None = None
    doubt: float = 0

    @property
    def classifies(self) -> bool:
        return self.scale is None

    def predict(self, X: np.ndarray, ask: Callable[[np.ndarray], Iterable[np.ndarray]]) -> list[np.ndarray]:
        """Passes these rows' features to `ask`, and converts each of its outputs to the user's unit."""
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
    library: Library

    @property
    def process(self) -> GaussianProcess | None:
        """The learner, if it is a Gaussian process, which does its own preprocessing."""
        return self.learner if isinstance(self.learner, GaussianProcess) else None

    def predict(self, X: np.ndarray, sources: np.ndarray | None = None) -> np.ndarray:
        """A number per row, or for classes a row of probabilities. Only a process uses the rows' sources."""
        if self.process:
            return self.process.predict(X, sources)
        classifies = self.wrapping.classifies
        return self.wrapping.predict(X, lambda F: [self.library.predict(self.learner, F, classifies)])[0]

    def save(self, folder: Path) -> None:
        self.wrapping.save(folder / "member.json")
        self.library.save(self.learner, folder)
