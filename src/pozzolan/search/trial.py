"""One trial: what a worker is asked to try, and what came of it."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from pozzolan.recipe.sections import Sampler
from pozzolan.record import Array, Record
from pozzolan.scoring.metrics import Scores, loss_among


class Attempt(Record):
    """One trial to run. It is pruned against `losses_to_beat`, or if it would outlast `seconds`."""

    partition: str
    family: str
    params: dict[str, Any]
    losses_to_beat: tuple[float, ...] = ()
    measures_gap: bool = False
    seconds: float = float("inf")


class Outcome(Record):
    """`settings` are the trial's parameters with the ensemble size that scored best.

    `gap` is the validation loss minus the training loss. `predicted` is out of fold, in the order of the
    partition's training rows.
    """

    state: Literal["complete", "pruned", "failed"]
    seconds: float = 0
    reason: str = ""
    settings: dict[str, Any] = {}
    fold_losses: tuple[float, ...] = ()
    folds: tuple[Scores, ...] = ()
    scores: Scores = {}
    gap: float | None = None
    loss_by_size: dict[int, float] = {}
    predicted: Array | None = None

    @property
    def loss(self) -> float:
        return loss_among(self.scores)


class Trial(Record):
    partition: str
    study: str
    family: str
    sampler: Sampler
    number: int
    params: dict[str, Any]
    outcome: Outcome
    resumed: bool = False


def pareto_front(trials: Sequence[Trial]) -> list[Trial]:
    """The trials that no other beats on both loss and gap, lowest loss first."""
    front: list[Trial] = []
    smallest = float("inf")
    for trial in sorted(trials, key=lambda trial: (trial.outcome.loss, trial.outcome.gap or 0)):
        if trial.outcome.gap is not None and trial.outcome.gap < smallest:
            front.append(trial)
            smallest = trial.outcome.gap
    return front


def without_predictions(trial: Trial) -> Trial:
    if trial.outcome.predicted is None:
        return trial
    return trial.replace(outcome=trial.outcome.replace(predicted=None))


def key_of(params: dict[str, Any]) -> str:
    return json.dumps(params, sort_keys=True)
