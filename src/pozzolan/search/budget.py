"""Spending a time limit: which study goes next, and how much must be kept for the fits that follow."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from pozzolan.models.family import SIZE
from pozzolan.scoring.folds import FOLDS
from pozzolan.search.problem import Problem
from pozzolan.search.study import Study

# These are rough estimates. docs/benchmarks.md checks only their sum: that a search keeps to its budget.
COST_EXPONENT = 1.7  # between trees, whose cost is nearly linear in the rows, and kernels
OVERHEAD_ROWS = 150  # a fit of a few dozen rows is nearly all fixed cost, and says little of a larger one
PROMISE_SCALE = 0.08  # a family this far behind the leader gets 1/e of the leader's time
PARALLEL_EFFICIENCY = 0.8  # the share of the time that each of several workers is busy
SAFETY = 0.97  # the share of the budget that is planned


@dataclass(frozen=True)
class Budget:
    problem: Problem
    seconds: float
    jobs: int
    synthetic_rows: int
    started: float = field(default_factory=lambda: time.perf_counter())

    def pick(self, studies: Sequence[Study], ready: Sequence[Study]) -> tuple[Study, float] | None:
        """The study to try next and how long its trial may take, or None when no trial fits.

        Every family gets one trial, whatever the time. Then come the starting points, the best family's
        first, and then each family has a share of the time that falls with its distance from the best.
        """
        if untried := [study for study in ready if not study.handed_out]:
            return untried[0], math.inf
        if any(not study.trials for study in studies):
            return None  # what must be kept back is not known yet
        spare = self._spare(studies)
        for study in sorted(ready, key=lambda study: self._rank(study, studies)):
            # A better trial has to be both run and finished, in place of the present best.
            freed = self._finishing_factor(study) * _trial_seconds(study)
            allowed = (spare + freed) / (1 + self._finishing_factor(study, of_next=True))
            if min(allowed, spare / self.jobs) > _trial_seconds(study):
                return study, min(allowed, spare / self.jobs)
        return None

    def _spare(self, studies: Sequence[Study]) -> float:
        """Worker-seconds that neither running trials nor the final fits need."""
        left = self.seconds * SAFETY - (time.perf_counter() - self.started)
        kept = sum(
            _trial_seconds(study) * (self._finishing_factor(study) + study.handed_out - len(study.trials))
            for study in studies
        )
        return left * max(1, self.jobs * PARALLEL_EFFICIENCY) - kept

    def _finishing_factor(self, study: Study, of_next: bool = False) -> float:
        """The cost, in trials, of testing, calibrating and refitting a study's best trial or its next."""
        data, plan, family = self.problem.data, self.problem.plan, study.family
        partition = self.problem.partition(study.partition)
        folds = partition.places.max() + 1
        inner = len(partition.train) * (folds - 1) / folds

        def fit(rows: float, overhead: float = 0) -> float:
            return ((rows + overhead) / (inner + overhead)) ** COST_EXPONENT / folds

        size = 1.0
        if family.sizes and study.best:
            size = (family.final_size or study.best.outcome.settings[SIZE]) / family.sizes[-1]
        if family.efforts and study.best:
            upcoming = family.efforts[min(study.handed_out, len(family.efforts) - 1)]
            size = family.upgrade(upcoming if of_next else study.best.params).cost
        whole_fits = fit(len(partition.train))
        folded_fits = 0.0 if data.schema.target.classes or not len(partition.test) else folds * fit(inner)
        if partition is plan.served:
            whole_fits += fit(len(data)) if len(partition.test) else 0
            folded_fits += FOLDS * fit(0.8 * len(data)) if len(set(data.sources)) > 1 else 0
            folded_fits += min(len(plan.tested), FOLDS) * fit(len(plan.tested[0].train)) if plan.tested else 0
        if self.synthetic_rows:
            expanded = sum(fit(self.synthetic_rows + real, OVERHEAD_ROWS) for real in (0, inner))
            whole_fits += 1.5 * expanded
            folded_fits += folds * expanded
        return whole_fits * size + folded_fits * min(size, 1)

    @staticmethod
    def _rank(study: Study, studies: Sequence[Study]) -> tuple[int, float]:
        bests = (each.best for each in studies if each.partition == study.partition)
        rivals = [best.outcome.loss for best in bests if best]
        behind = study.best.outcome.loss / max(min(rivals), 1e-12) - 1 if study.best else 1
        if study.handed_out < len(study.family.starts):
            return study.handed_out - len(study.family.starts), behind
        # Each trial is counted as 0.05 s longer, for the time that it takes to log.
        spent = sum(trial.outcome.seconds + 0.05 for trial in study.trials)
        return 0, math.log(spent) + behind / PROMISE_SCALE


def _trial_seconds(study: Study) -> float:
    return study.best.outcome.seconds if study.best else 0
