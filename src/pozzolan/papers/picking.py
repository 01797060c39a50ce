"""Fitting a paper's model as the paper does: on the plain columns, with its own way to pick settings."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import ParameterGrid

from pozzolan.data.dataset import Dataset
from pozzolan.errors import PozzolanError
from pozzolan.logs import silenced
from pozzolan.models.families import FAMILIES
from pozzolan.models.family import SIZE, Family, Settings
from pozzolan.models.member import Member, Predict
from pozzolan.models.training import Training
from pozzolan.recipe.paper import PaperModel, Pick, Sampling, Span
from pozzolan.scoring import metrics
from pozzolan.search.study import SAMPLERS

Holdout = tuple[Dataset, Dataset]  # the rows to fit on, and the rows to score
ERRORS = ("rmse", "mae")


class Tried(NamedTuple):
    """Losses are the pick's metric, signed so that less is better. `loss` is what the pick goes by."""

    loss: float
    training_loss: float
    settings: dict[str, Any]


def fit_plainly(family: str, data: Dataset, settings: Settings, seed: int) -> Predict:
    member = _fit(FAMILIES[family], Training.prepare(data, engineered=False), settings, seed)
    return lambda X: _answers(member, X, data)


def pick_settings(model: PaperModel, holdouts: Sequence[Holdout], seed: int) -> dict[str, Any]:
    """The candidate that does best on the `holdouts`, and of equally good ones the first."""
    if not model.pick:
        return model.settings
    prepared = [(Training.prepare(fit, engineered=False), held) for fit, held in holdouts]
    judge = _Judge(model, model.pick, prepared, seed)
    if model.search:
        tried = _sample(model.search, judge, seed)
    else:
        tried = [judge(point) for point in ParameterGrid(list(model.grid) or {})]
    return min(tried, key=lambda each: each.loss).settings


@dataclass(frozen=True)
class _Judge:
    model: PaperModel
    pick: Pick
    holdouts: Sequence[tuple[Training, Dataset]]
    seed: int

    def __call__(self, candidate: Settings) -> Tried:
        """The candidate at its best size, from one fit of the largest on each holdout."""
        sizes, settings = sorted(self.model.sizes), {**self.model.settings, **candidate}
        losses = [self._losses(training, held, settings, sizes) for training, held in self.holdouts]
        on_held, on_training = np.mean(losses, axis=0).T
        by_size = (on_held + on_training) / 2 if self.pick.rows == "train_and_test" else on_held
        best = int(np.argmin(by_size))
        return Tried(by_size[best], on_training[best], settings | ({SIZE: sizes[best]} if sizes else {}))

    def _losses(
        self, training: Training, held: Dataset, settings: Settings, sizes: list[int]
    ) -> list[tuple[float, float]]:
        family, search = FAMILIES[self.model.family], self.model.search
        scores_training = self.pick.rows == "train_and_test" or (search and search.pareto)
        rows, cut = held.join(training.data) if scores_training else held, len(held)
        if sizes:
            member = _fit(family, training, {**settings, SIZE: sizes[-1]}, self.seed)
            answers = family.predict_sizes(member, rows.X, sizes)
        else:
            answers = [_answers(_fit(family, training, settings, self.seed), rows.X, held)]
        return [
            (self._loss(held.y, each[:cut]), self._loss(rows.y[cut:], each[cut:]) if scores_training else 0)
            for each in answers
        ]

    def _loss(self, y: np.ndarray, predicted: np.ndarray) -> float:
        with np.errstate(all="ignore"):
            value = getattr(metrics, self.pick.metric)(y, predicted, np.ones((1, len(y))))[0]
        return value if self.pick.metric in ERRORS else -value


def _sample(search: Sampling, judge: _Judge, seed: int) -> list[Tried]:
    with silenced("optuna"):
        study = optuna.create_study(
            sampler=SAMPLERS[search.sampler](seed), directions=["minimize"] * (1 + search.pareto)
        )
    space = {name: _distribution(span) for name, span in search.space.items()}
    tried = []
    for _ in range(search.trials):
        trial = study.ask(space)
        tried.append(result := judge(trial.params))
        study.tell(trial, [result.loss, result.training_loss] if search.pareto else result.loss)
    return tried


def _distribution(span: Span) -> BaseDistribution:
    if isinstance(span.low, int) and isinstance(span.high, int):
        return IntDistribution(span.low, span.high, log=span.log)
    return FloatDistribution(span.low, span.high, log=span.log)


def _fit(family: Family, training: Training, settings: Settings, seed: int) -> Member:
    """Papers score a classifier's own labels, which calibrating its probabilities would move."""
    try:
        learner = family.build(training, settings, seed)
        if unknown := getattr(learner, "kwargs", None):  # XGBoost would only warn
            raise TypeError(f"it has no setting '{min(unknown)}'")
        bare = learner.estimator if isinstance(learner, CalibratedClassifierCV) else learner
        with warnings.catch_warnings(action="ignore"):  # such as of a solver that a paper stops early
            return replace(family, build=lambda *_: bare).fit(training, settings, seed)
    except (TypeError, ValueError) as error:
        raise PozzolanError(f"{family.name} cannot be fitted with {settings}: {error}") from None


def _answers(member: Member, X: np.ndarray, like: Dataset) -> np.ndarray:
    if classes := like.schema.target.classes:
        return np.eye(len(classes))[member.learner.predict(member.wrapping.features.transform(X))]
    return member.predict(X)
