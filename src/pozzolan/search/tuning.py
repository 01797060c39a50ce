"""Running every study side by side on the workers."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from importlib.metadata import version

import optuna

from pozzolan.errors import PozzolanError
from pozzolan.models.families import FAMILIES, choose_families
from pozzolan.models.requirements import installed_libraries
from pozzolan.recipe.sections import Search
from pozzolan.record import Record
from pozzolan.search.archive import Archive, StoredArchive
from pozzolan.search.budget import Budget
from pozzolan.search.cross_validation import cross_validate
from pozzolan.search.few_mixes import UNSEARCHED, skips_search
from pozzolan.search.problem import Problem
from pozzolan.search.selection import Selection, select
from pozzolan.search.source import DIGEST_AT_IMPORT, source_digest
from pozzolan.search.study import Study
from pozzolan.search.trial import Attempt, Outcome, Trial, without_predictions
from pozzolan.workers.local import Workers, WorkersUnavailable

# On a few hundred mixes, further trials fit the noise of the folds.
TRIALS_IN_A_BUDGET = 60
# With neither --trials nor --budget, a study ends after so many trials without progress. Beside the Gaussian
# process, tuned trees gave no better model than barely tuned ones (docs/benchmarks.md). The other is a guess.
PATIENCE_BESIDE_THE_PROCESS = 4
PATIENCE = 12


class Tuning(Record):
    selections: tuple[Selection, ...]
    trials: tuple[Trial, ...]
    seconds: float

    @property
    def served(self) -> Selection:
        return self.selections[-1]

    @property
    def resumed(self) -> int:
        return sum(trial.resumed for trial in self.trials)


def create_studies(problem: Problem, search: Search) -> list[Study]:
    if skips_search(problem.data, problem.plan.splitting, search):
        return [Study(problem.plan.served.name, UNSEARCHED, search.sampler, problem.seed, 1)]
    classifies = bool(problem.data.schema.target.classes)
    kinds = [(family, False) for family in choose_families(search.families, classifies)]
    kinds += [(family, True) for family in choose_families(search.pareto, classifies) if search.pareto]
    limit = search.trials or TRIALS_IN_A_BUDGET // (2 if len(problem.plan.partitions) > 1 else 1)
    patience = None
    if not search.trials and not search.budget:
        has_process = any(family.efforts for family, _ in kinds)
        patience = PATIENCE_BESIDE_THE_PROCESS if has_process else PATIENCE
    return [
        Study(
            partition.name, family, search.sampler, problem.seed, limit, pareto, None if pareto else patience
        )
        for family, pareto in kinds
        for partition in problem.plan.partitions
    ]


def fingerprint(problem: Problem, search: Search) -> str:
    """Covers all that decides a trial's result, so that a study resumes only what it would have run."""
    spaces = [(each.name, dict(each.space), each.starts, each.sizes) for each in FAMILIES.values()]
    libraries = installed_libraries(), version("optuna"), version("pozzolan")
    code = DIGEST_AT_IMPORT, source_digest()
    settings = problem.engineered, problem.seed, search.sampler, search.seconds, search.trial_timeout
    digest = hashlib.sha256(repr((problem.data.digest, settings, spaces, libraries, code)).encode())
    digest.update("\n".join(problem.data.sources).encode())
    for partition in problem.plan.partitions:
        digest.update(partition.places.tobytes())
    return digest.hexdigest()[:12]


def attach_archives(studies: Sequence[Study], storage: optuna.storages.BaseStorage, prefix: str) -> None:
    for study in studies:
        name = f"{prefix}/{study.partition}/{study.name}"
        study.archive = StoredArchive(storage, name, ["loss", "gap"] if study.pareto else ["loss"])


def attach_replay(studies: Sequence[Study], earlier: Tuning) -> None:
    """Each study takes just the trials that it had then, which is how a search on a budget is repeated."""
    for study in studies:
        own = [t for t in earlier.trials if (t.partition, t.study) == (study.partition, study.name)]
        study.archive, study.limit = Archive(own), len(own) or study.limit
        study.patience = None


def tune(
    problem: Problem,
    search: Search,
    studies: Sequence[Study],
    workers: Workers,
    synthetic_rows: int = 0,
    on_trial: Callable[[Trial], None] = lambda trial: None,
) -> Tuning:
    for future in [workers.submit(_arrive, problem, None) for _ in range(workers.size)]:
        future.result()
    started = time.perf_counter()
    is_fixed = studies[0].family is UNSEARCHED
    seconds_allowed = None if is_fixed else search.seconds
    budget = Budget(problem, seconds_allowed, workers.size, synthetic_rows) if seconds_allowed else None
    running: dict[Future, tuple[Study, int]] = {}
    finished: list[Trial] = []
    # A task waits behind each worker while results are logged. A budget cannot commit itself so early.
    capacity = workers.size if budget else 2 * workers.size
    while True:
        while len(running) < capacity and (turn := _next_turn(studies, budget)):
            study, seconds = turn
            number, attempt = study.ask()
            if recalled := study.recall(number):
                finished.append(recalled)
            else:
                attempt = attempt.replace(seconds=seconds)
                future = workers.submit(cross_validate, problem, attempt, search.trial_timeout)
                running[future] = study, number
        for trial in finished:
            on_trial(trial)
        if not running:
            break
        finished = []
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            study, number = running.pop(future)
            finished.append(study.tell(number, _outcome(future)))
    names = [each.name for each in problem.plan.partitions]
    if is_fixed:
        fixed = _select(problem, names[-1], studies, workers).replace(searched=False)
        selections = tuple(fixed.replace(partition=name) for name in names)
    else:
        selections = tuple(_select(problem, name, studies, workers) for name in names)
    trials = tuple(
        without_predictions(trial)
        for study in studies
        for trial in sorted(study.trials, key=lambda trial: trial.number)
    )
    return Tuning(selections=selections, trials=trials, seconds=time.perf_counter() - started)


def _arrive(problem: Problem, nothing: None) -> None:
    """The clock starts once the workers are up and have the data."""


def _next_turn(studies: Sequence[Study], budget: Budget | None) -> tuple[Study, float] | None:
    ready = [study for study in studies if study.can_ask]
    if budget:
        return budget.pick(studies, ready)
    return (min(ready, key=lambda study: study.handed_out), math.inf) if ready else None


def _outcome(future: Future) -> Outcome:
    try:
        return future.result()
    except WorkersUnavailable:
        raise
    except Exception as error:  # whatever a learner raises, the study goes on
        return Outcome(state="failed", reason=f"{type(error).__name__}: {error}"[:1000])


def _select(problem: Problem, partition: str, studies: Sequence[Study], workers: Workers) -> Selection:
    studies = [study for study in studies if study.partition == partition]
    bests = {study.name: best for study in studies if (best := study.best)}
    if not bests:
        raise PozzolanError(f"Every trial failed. The first: {studies[0].trials[0].outcome.reason}")
    # The archive keeps scores but no predictions, so a best trial from there is fitted again.
    refits = {
        name: workers.submit(
            cross_validate, problem, Attempt(partition=partition, family=trial.family, params=trial.params)
        )
        for name, trial in bests.items()
        if trial.outcome.predicted is None
    }
    bests |= {name: bests[name].replace(outcome=future.result()) for name, future in refits.items()}
    counted = [(bests[study.name], len(study.trials)) for study in studies if study.name in bests]
    return select(problem, problem.partition(partition), counted)
