"""What a family is: how its learner is built, searched and fitted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from optuna.distributions import BaseDistribution

from pozzolan.learn.curves import Ages
from pozzolan.learn.member import Library, Member, Wrapping
from pozzolan.learn.training import Training
from pozzolan.learn.trend import Trend

Settings = Mapping[str, Any]
SIZE = "n_estimators"


@dataclass(frozen=True)
class Family:
    """How to build a learner from settings, which go by the learner's own names.

    `starts` are tried first. With an empty `space` they are rising levels of effort, and the last that there
    is time for is used. An ensemble is fitted once at the largest of its `sizes`, and `stages` gives what
    each smaller one would answer.
    Where more trees never hurt, searching uses few and the tested and served models have `final_size`.

    On engineered features, a family that `detrends` learns what a linear trend leaves, and one with `curves`
    learns each mix's whole curve over age. One that `ages_soundly` never lets a strength fall with age.
    `trust` is its share of a blend before any is earned, relative to the other families'.
    """

    name: str
    build: Callable[[Training, Settings, int], Any]
    space: Mapping[str, BaseDistribution] = field(default_factory=dict)
    starts: tuple[Settings, ...] = ()
    sizes: tuple[int, ...] = ()
    stages: Callable[[Any, np.ndarray, Sequence[int], bool], Iterable[np.ndarray]] | None = None
    final_size: int | None = None
    max_rows: int | None = None
    trust: float = 1
    detrends: bool = False
    curves: bool = False
    ages_soundly: bool = False
    library: Library = "scikit-learn"
    regresses: bool = True
    classifies: bool = True

    def fit(self, training: Training, settings: Settings, seed: int) -> Member:
        F, z, wrapping = training.F, training.z, self._wrap(training)
        if wrapping.trend:
            z = z - wrapping.trend.at(F)
        if wrapping.ages:
            F, z = wrapping.ages.complete(F, z)
        if self.max_rows and len(z) > self.max_rows:
            rows = np.random.default_rng(seed).choice(len(z), self.max_rows, replace=False)
            F, z = F[rows], z[rows]
        learner = self.build(training, settings, seed)
        return Member(wrapping, learner if self.library == "pozzolan" else learner.fit(F, z))

    def predict_sizes(self, member: Member, X: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
        """What ensembles of each of these sizes would predict, from one fit of the largest."""
        stages, classifies = self.stages, member.wrapping.scale is None
        assert stages
        return member.wrapping.predict(X, lambda F: stages(member.learner, F, sizes, classifies))

    def _wrap(self, training: Training) -> Wrapping:
        extras: dict[str, Any] = {}
        if training.features.engineered and training.classifies:
            extras["doubt"] = 1 / (1 + training.data.mix_count)
        elif training.features.engineered:
            if self.detrends:
                extras["trend"] = Trend.fit(training)
            ages = Ages.fit(training)
            if self.curves and len(ages.knots) > 1:
                extras["ages"] = ages
            elif self.sizes and len(ages.knots) > 1:
                tested = np.unique(training.F[:, ages.column])
                extras["steps"] = ages.replace(knots=tested)
        return Wrapping(library=self.library, features=training.features, scale=training.scale, **extras)
