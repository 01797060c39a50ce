"""One family's Optuna study on one partition, driven by ask and tell."""

from collections import deque
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import optuna
from optuna.trial import TrialState

from pozzolan.logs import silenced
from pozzolan.models.family import Family
from pozzolan.recipe.sections import Sampler
from pozzolan.search.archive import Archive
from pozzolan.search.fbio import FBIOSampler
from pozzolan.search.trial import Attempt, Outcome, Trial, key_of, without_predictions

# The sampler is told results only between batches, so what it suggests does not depend on the workers.
# Both sizes are small because a study has only tens of trials. Neither is benchmarked.
BATCH = 4
POPULATION = 8
PROGRESS = 0.01  # a smaller share of the loss is within the noise of the folds
STATES = {"complete": TrialState.COMPLETE, "pruned": TrialState.PRUNED, "failed": TrialState.FAIL}
SAMPLERS: dict[Sampler, Callable[[int], optuna.samplers.BaseSampler]] = {
    "fbio": lambda seed: FBIOSampler(population_size=POPULATION, seed=seed),
    "nsga2": lambda seed: optuna.samplers.NSGAIISampler(population_size=POPULATION, seed=seed),
    "tpe": lambda seed: optuna.samplers.TPESampler(n_startup_trials=POPULATION, seed=seed),
    "random": lambda seed: optuna.samplers.RandomSampler(seed=seed),
}


class Study:
    """A study that runs in memory, and is resumed by replaying the trials in its archive.

    A seeded sampler that is told the same results suggests the same points, so a replay restores the state
    of any sampler. A `pareto` study also minimises the gap between validation and training loss.
    With `patience`, it ends early once that many trials in a row have made no progress.
    """

    def __init__(
        self,
        partition: str,
        family: Family,
        sampler: Sampler,
        seed: int,
        limit: int,
        pareto: bool = False,
        patience: int | None = None,
    ) -> None:
        self.partition, self.family, self.pareto, self.patience = partition, family, pareto, patience
        self.name = f"{family.name}_pareto" if pareto else family.name
        self.sampler: Sampler = "nsga2" if pareto else sampler
        self.limit = limit if family.space else min(limit, len(family.starts))
        self.trials: list[Trial] = []
        self.archive = Archive()
        with silenced("optuna"):
            self._live = optuna.create_study(
                sampler=SAMPLERS[self.sampler](seed), directions=["minimize"] * (1 + pareto)
            )
        for start in family.starts:
            self._live.enqueue_trial({name: value for name, value in start.items() if name in family.space})
        self._asked = 0
        self._batch: dict[int, optuna.Trial] = {}
        self._waiting: deque[int] = deque()
        self._losses_to_beat: tuple[float, ...] = ()
        self._earlier: dict[str, Outcome] = {}

    @property
    def complete(self) -> list[Trial]:
        return sorted((t for t in self.trials if t.outcome.state == "complete"), key=lambda t: t.number)

    @property
    def best(self) -> Trial | None:
        """The lowest loss, or on a Pareto front the smallest gap within one standard error of that."""
        if not self.family.space:
            return next(reversed(self.complete), None)
        lowest = min(self.complete, key=lambda trial: trial.outcome.loss, default=None)
        if lowest is None or not self.pareto:
            return lowest
        losses = lowest.outcome.fold_losses
        limit = lowest.outcome.loss + np.std(losses, ddof=1) / np.sqrt(len(losses))
        close = [trial for trial in self.complete if trial.outcome.loss <= limit]
        return min(close, key=lambda trial: (trial.outcome.gap, trial.outcome.loss))

    @property
    def can_ask(self) -> bool:
        return bool(self._waiting) or (not self._batch and self._asked < self.limit)

    @property
    def handed_out(self) -> int:
        return self._asked - len(self._waiting)

    def ask(self) -> tuple[int, Attempt]:
        if not self._waiting:
            self._open_batch()
        number = self._waiting.popleft()
        return number, Attempt(
            partition=self.partition,
            family=self.family.name,
            params=self._params(number),
            losses_to_beat=self._losses_to_beat,
            measures_gap=self.pareto,
        )

    def recall(self, number: int) -> Trial | None:
        """Finishes the trial without running it, if it is in the archive or repeats an earlier one."""
        params = self._params(number)
        if outcome := self.archive.recall(number, params):
            return self.tell(number, outcome, resumed=True)
        if outcome := self._earlier.get(key_of(params)):
            return self.tell(number, outcome.replace(reason="repeats an earlier trial"))
        return None

    def tell(self, number: int, outcome: Outcome, resumed: bool = False) -> Trial:
        trial = Trial(
            partition=self.partition,
            study=self.name,
            family=self.family.name,
            sampler=self.sampler,
            number=number,
            params=self._params(number),
            outcome=outcome,
            resumed=resumed,
        )
        if not resumed:
            self.archive.keep(self._freeze(trial), trial.params, outcome)
        self.trials.append(trial)
        if len(self.trials) == self._asked:
            self._close_batch()
        return trial

    def _params(self, number: int) -> dict[str, Any]:
        start = self.family.starts[number] if number < len(self.family.starts) else {}
        return {**start, **self._batch[number].params}

    def _open_batch(self) -> None:
        # NSGA-II breeds only from complete trials, so its trials are not pruned.
        if self.sampler != "nsga2" and self.family.space and (best := self.best):
            self._losses_to_beat = best.outcome.fold_losses
        # The starting points go alone, so that every later trial has a score to be pruned against.
        size = BATCH if self._asked else len(self.family.starts) or BATCH
        for _ in range(min(size, self.limit - self._asked)):
            self._batch[self._asked] = self._live.ask(dict(self.family.space))
            self._waiting.append(self._asked)
            self._asked += 1

    def _close_batch(self) -> None:
        for trial in sorted(self.trials[-len(self._batch) :], key=lambda trial: trial.number):
            live = self._batch.pop(trial.number)
            for step, value in self._progress(trial.outcome).items():
                live.report(value, step)
            self._live.tell(live, self._values(trial.outcome), STATES[trial.outcome.state])
        # Only the best trial's predictions are wanted, and a large table has many.
        best = self.best
        self.trials = [trial if trial is best else without_predictions(trial) for trial in self.trials]
        self._earlier = {key_of(trial.params): trial.outcome for trial in self.trials}
        if self._has_stalled:
            self.limit = self._asked

    @property
    def _has_stalled(self) -> bool:
        if not self.patience:
            return False
        before = [trial.outcome.loss for trial in self.complete if trial.number < self._asked - self.patience]
        return bool(before) and min(trial.outcome.loss for trial in self.complete) > (1 - PROGRESS) * min(
            before
        )

    def _values(self, outcome: Outcome) -> list[float] | None:
        if outcome.state != "complete":
            return None
        return [outcome.loss] if outcome.gap is None else [outcome.loss, outcome.gap]

    def _progress(self, outcome: Outcome) -> dict[int, float]:
        """The mean loss after each fold. Optuna takes none from a study with two objectives."""
        means = np.cumsum(outcome.fold_losses) / np.arange(1, len(outcome.fold_losses) + 1)
        return {} if self.pareto else dict(enumerate(means.tolist()))

    def _freeze(self, trial: Trial) -> optuna.trial.FrozenTrial:
        live = self._batch[trial.number]
        frozen = optuna.trial.create_trial(
            state=STATES[trial.outcome.state],
            values=self._values(trial.outcome),
            params=live.params,
            distributions=live.distributions,
            intermediate_values=self._progress(trial.outcome),
        )
        frozen.number = trial.number
        frozen.datetime_start = datetime.now() - timedelta(seconds=trial.outcome.seconds)
        return frozen
