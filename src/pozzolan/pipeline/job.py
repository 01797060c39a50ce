"""What every stage is given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from filelock import Timeout

from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.pipeline.results import Results, RunIds
from pozzolan.recipe import Recipe
from pozzolan.search.problem import Problem
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.runs import Run
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.local import LocalWorkers, Workers


@dataclass(frozen=True)
class Job:
    """`runs` replaces the runs that the results name, when the search was made with another store."""

    recipe: Recipe
    workspace: Workspace
    results: Results
    workers: Workers
    listener: Listener = field(default_factory=Listener)
    runs: RunIds | None = None

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.results.data, self.results.plan, self.recipe.search.engineered, self.recipe.seed)

    @cached_property
    def run(self) -> Run:
        return Run.open(self.workspace, (self.runs or self.results.runs).parent)

    def study_run(self, name: str) -> Run:
        return Run(self.run.client, self.run.experiment, (self.runs or self.results.runs).studies[name])

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One job at a time writes under a name. Others wait."""
        lock = self.workspace.lock(f"model-{self.recipe.name}")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            self.listener.note(f"Waiting for another command that is training '{self.recipe.name}' here.")
            lock.acquire()
        try:
            with plain_faults():
                yield
        except KeyboardInterrupt:
            self.listener.note("Stopped. Finished trials are kept, and the same command goes on from them.")
            raise
        finally:
            lock.release()


def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """With neither, the cluster that POZZOLAN_SCHEDULER names, or else a process for each core."""
    if jobs is not None and scheduler:
        raise PozzolanError("Give --jobs or --scheduler, not both. A cluster uses all of its workers.")
    if jobs is None and (address := scheduler or os.environ.get("POZZOLAN_SCHEDULER")):
        from pozzolan.workers.cluster import ClusterWorkers  # Dask is an extra

        return ClusterWorkers(address)
    return LocalWorkers(jobs)
