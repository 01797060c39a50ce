"""What a family is: how its learner is built, searched and fitted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pozzolan.models.curves import Ages
from pozzolan.models.library import Library
from pozzolan.models.member import Member, Wrapping
from pozzolan.models.training import Training
from pozzolan.models.trend import Trend

Settings = Mapping[str, Any]
SIZE = "n_estimators"
SCIKIT_LEARN = Library()


class Range(NamedTuple):
    """A number to search for, from `start`. It is a whole number if `start` is an int."""

    low: float
    high: float
    start: float
    log: bool = False


class Choice(NamedTuple):
    options: tuple[str, ...]
    start: str


class Upgrade(NamedTuple):
    """Where cross-validation ran the `searched` settings, the tested and served models get the `final` ones.

    A fit then takes about `cost` times as long.
    """

    searched: Settings
    final: Settings
    cost: float


def monotone_constraints(training: Training) -> tuple[int, ...] | None:
    """For each feature: 1 if predictions may not fall along it, -1 if they may not rise, else 0."""
    signs = tuple(int(i == training.rising) - sign for i, sign in enumerate(training.wetter))
    return signs if any(signs) else None


@dataclass(frozen=True)
class Family:
    """A kind of learner. Settings go by the learner's own parameter names."""

    name: str
    label: str  # as a paper would write it
    build: Callable[[Training, Settings, int], Any]
    searched: Mapping[str, Range | Choice] = field(default_factory=dict)
    efforts: tuple[Settings, ...] = ()  # in place of a search: ever slower settings. The last that runs wins.
    upgrades: tuple[Upgrade, ...] = ()
    sizes: tuple[int, ...] = ()  # an ensemble is fitted once at the largest, and scored at each
    stages: Callable[[Any, np.ndarray, Sequence[int], bool], Iterable[np.ndarray]] | None = None
    final_size: int | None = None  # where more trees never hurt: the size of the tested and served models
    max_rows: int | None = None  # a larger table is subsampled
    prior_weight: float = 1  # in a blend, relative to the other families'
    detrends: bool = False  # learns the residuals of a linear trend
    curves: bool = False  # learns each mix's whole curve over age
    monotone_in_age: bool = False  # never lets a strength fall with age
    monotone_in_water: bool = False  # does not let a strength rise with water alone
    library: Library = SCIKIT_LEARN
    regresses: bool = True
    classifies: bool = True

    @property
    def starts(self) -> tuple[Settings, ...]:
        """The settings that are tried first."""
        return self.efforts or ({name: each.start for name, each in self.searched.items()},)

    def upgrade(self, settings: Settings) -> Upgrade:
        return next(
            (each for each in self.upgrades if each.searched == settings), Upgrade(settings, settings, 1)
        )

    @cached_property
    def space(self) -> dict[str, Any]:
        """The search space, as Optuna's distributions."""
        from optuna import distributions  # a served model has no Optuna

        def distribution(each: Range | Choice) -> distributions.BaseDistribution:
            if isinstance(each, Choice):
                return distributions.CategoricalDistribution(each.options)
            if isinstance(each.start, int):
                return distributions.IntDistribution(int(each.low), int(each.high), log=each.log)
            return distributions.FloatDistribution(each.low, each.high, log=each.log)

        return {name: distribution(each) for name, each in self.searched.items()}

    def fit(self, training: Training, settings: Settings, seed: int) -> Member:
        F, z, wrapping = training.F, training.z, self._wrap(training)
        if wrapping.trend:
            z = z - wrapping.trend.at(F)
        if wrapping.ages:
            F, z = wrapping.ages.complete(F, z)
        if self.max_rows and len(z) > self.max_rows:
            rows = np.random.default_rng(seed).choice(len(z), self.max_rows, replace=False)
            if training.classifies:  # a class that is left out would have no probability
                classes, firsts = np.unique(z, return_index=True)
                rows = np.r_[rows, firsts[~np.isin(classes, z[rows])]]
            F, z = F[rows], z[rows]
        learner = self.build(training, settings, seed)
        return Member(wrapping, self.library.fit(learner, F, z), self.library)

    def predict_sizes(self, member: Member, X: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
        """What ensembles of each of these sizes would predict, from one fit of the largest."""
        staged, classifies = self.stages, member.wrapping.classifies
        assert staged
        return member.wrapping.predict(X, lambda F: staged(member.learner, F, sizes, classifies))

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
        return Wrapping(library=self.library.name, features=training.features, scale=training.scale, **extras)
