"""Choosing a winner from the studies' best trials, on inner folds alone."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pozzolan.data.dataset import Dataset
from pozzolan.models.blend import blend, cross_fit, fit_weights
from pozzolan.models.families import DEFAULT_FAMILIES, FAMILIES
from pozzolan.models.families.gaussian_process import GAUSSIAN_PROCESS
from pozzolan.models.family import SIZE, Family
from pozzolan.models.knowledge_alone import knowledge_applies
from pozzolan.models.training import gains_with_age
from pozzolan.record import Array, Record
from pozzolan.scoring.folds import Partition
from pozzolan.scoring.metrics import Scores, loss, score
from pozzolan.search.problem import Problem
from pozzolan.search.trial import Trial

BLEND = "blend"
# A family with a lower prior weight must lead by this factor to win. The best of many trials wins small leads
# by luck, and choosing by those cost 1.6% in error on unseen mixes.
LEAD_NEEDED = 1.05
# Trees put steps into a Portland concrete's strength curves, so a blend must lead the process by this factor.
# On the tables of docs/benchmarks.md a blend gains about 1% at most, and doubles the size of the steps.
LEAD_NEEDED_TO_BLEND = 1.02


class Candidate(Record):
    """A study's best trial. If it `borrows`, it is fitted on the borrowed rows too."""

    family: str
    trials: int
    number: int
    settings: dict[str, Any]
    loss_by_size: dict[int, float]
    borrows: bool = False

    @property
    def final_settings(self) -> dict[str, Any]:
        family = FAMILIES[self.family]
        settings = dict(family.upgrade(self.settings).final)
        return {**settings, SIZE: family.final_size} if family.final_size else settings


class Selection(Record):
    """What one partition's search chose. `cv` and `folds` score every candidate, and the blend of them.

    If nothing was `searched`, all partitions have the same fixed candidate, and the last one's scores.
    `keeps_water_rule` says that the rules for a Portland concrete's strength applied to the choice.
    """

    partition: str
    candidates: dict[str, Candidate]
    blend: dict[str, float]
    cv: dict[str, Scores]
    folds: dict[str, list[Scores]]
    winner: str
    predicted: Array
    searched: bool = True
    keeps_water_rule: bool = False

    def weights(self, name: str | None = None) -> dict[str, float]:
        """The candidates that make up a row of the leaderboard, by default the winner's."""
        name = name or self.winner
        return self.blend if name == BLEND else {name: 1.0}


def select(problem: Problem, partition: Partition, bests: Sequence[tuple[Trial, int]]) -> Selection:
    """`bests` pairs each study's best trial, which has its predictions, with the study's number of trials."""
    data, folds = problem.data.take(partition.train), partition.places[partition.train]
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
    families = {name: FAMILIES[candidate.family] for name, candidate in candidates.items()}
    blended = _blendable(families, data, problem.engineered)
    stacked = np.array([predicted[name] for name in blended])
    priors = [families[name].prior_weight for name in blended]
    keeps_rules = GAUSSIAN_PROCESS.name in families and problem.engineered and knowledge_applies(data)
    ignore_water = [name for name, family in families.items() if keeps_rules and not family.monotone_in_water]
    limited = [i for i, name in enumerate(blended) if name in ignore_water]
    shares = fit_weights(stacked, data.y, priors, limited)
    weights = {name: share for name, share in zip(blended, shares, strict=True) if share}
    if len(weights) > 1:
        predicted[BLEND] = cross_fit(stacked, data.y, folds, priors, limited)

    def penalised_loss(name: str) -> float:
        if name == BLEND:
            lead = LEAD_NEEDED_TO_BLEND if keeps_rules else 1
        else:
            lead = LEAD_NEEDED if families[name].prior_weight < max(priors) else 1
        return lead * loss(data.y, predicted[name])

    rivals = list(predicted)
    if keeps_rules and are_default(families):
        # Trees alone have steps and no general knowledge, and on a few dozen mixes they win by luck.
        rivals = [GAUSSIAN_PROCESS.name, BLEND if len(weights) > 1 else next(iter(weights))]
    winner = min(rivals, key=penalised_loss)
    members = weights if winner == BLEND else {winner: 1.0}
    return Selection(
        partition=partition.name,
        candidates=candidates,
        blend=weights,
        cv={name: score(data.y, each) for name, each in predicted.items()},
        folds={
            name: [score(data.y[folds == fold], each[folds == fold]) for fold in np.unique(folds)]
            for name, each in predicted.items()
        },
        winner=winner,
        keeps_water_rule=keeps_rules,
        predicted=blend([predicted[name] for name in members], list(members.values())),
    )


def are_default(families: Iterable[str]) -> bool:
    """A user who names other families asks for the best of them, whatever rules it keeps."""
    return set(families) <= set(DEFAULT_FAMILIES)


def _blendable(families: dict[str, Family], data: Dataset, engineered: bool) -> list[str]:
    """The families to blend. Where strength gains with age, leave out those that could make it dip."""
    monotone = [name for name, family in families.items() if family.monotone_in_age]
    return monotone if len(monotone) > 1 and engineered and gains_with_age(data) else list(families)
