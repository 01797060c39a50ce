"""Choosing a winner from the studies' best trials, on inner folds alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pozzolan.assess.metrics import Scores, score
from pozzolan.data.folds import Partition
from pozzolan.learn.blend import blend, cross_fit, fit_weights
from pozzolan.learn.families import FAMILIES, SIZE
from pozzolan.record import Array, Record
from pozzolan.search.study import Trial

BLEND = "blend"


class Candidate(Record):
    """A study's best trial."""

    family: str
    trials: int
    number: int
    settings: dict[str, Any]
    loss_by_size: dict[int, float]

    @property
    def final_settings(self) -> dict[str, Any]:
        size = FAMILIES[self.family].final_size
        return {**self.settings, SIZE: size} if size else self.settings


class Selection(Record):
    """What one partition's search chose. `cv` and `folds` score every candidate, and the blend of them."""

    partition: str
    candidates: dict[str, Candidate]
    blend: dict[str, float]
    cv: dict[str, Scores]
    folds: dict[str, list[Scores]]
    winner: str
    predicted: Array

    def weights(self, name: str | None = None) -> dict[str, float]:
        """The candidates that make up a row of the leaderboard, by default the winner's."""
        name = name or self.winner
        return self.blend if name == BLEND else {name: 1.0}


def select(partition: Partition, y: np.ndarray, bests: Sequence[tuple[Trial, int]]) -> Selection:
    """`bests` pairs each study's best trial, which has its predictions, with the study's number of trials."""
    y, folds = y[partition.train], partition.places[partition.train]
    candidates = {
        trial.study: Candidate(
            family=trial.family,
            trials=count,
            number=trial.number,
            settings=trial.outcome.settings,
            loss_by_size=trial.outcome.loss_by_size,
        )
        for trial, count in bests
    }
    predicted = {trial.study: np.asarray(trial.outcome.predicted) for trial, _ in bests}
    stacked = np.array(list(predicted.values()))
    weights = {
        name: share for name, share in zip(predicted, fit_weights(stacked, y), strict=True) if share > 0
    }
    if len(weights) > 1:
        predicted[BLEND] = cross_fit(stacked, y, folds)
    cv = {name: score(y, each) for name, each in predicted.items()}
    winner = min(cv, key=lambda name: next(iter(cv[name].values())))
    members = weights if winner == BLEND else {winner: 1.0}
    return Selection(
        partition=partition.name,
        candidates=candidates,
        blend=weights,
        cv=cv,
        folds={
            name: [score(y[folds == fold], each[folds == fold]) for fold in np.unique(folds)]
            for name, each in predicted.items()
        },
        winner=winner,
        predicted=blend([predicted[name] for name in members], list(members.values())),
    )
