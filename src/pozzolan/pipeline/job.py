"""What every stage is given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from filelock import Timeout

from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.models.further import further_folder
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
        return self.results.problem(self.recipe)

    @cached_property
    def run(self) -> Run:
        return Run.open(self.workspace, (self.runs or self.results.runs).parent)

    def for_each_target(self) -> list["Job"]:
        """A job for each of the compiled targets, with an equal share of the time."""
        if len(properties := self.results.properties) == 1:
            return [self]
        search, jobs = self.recipe.search, []
        for results in properties:
            own = search.replace(
                budget=search.seconds and search.seconds / len(properties),
                replay=search.replay and str(replay_file(Path(search.replay), results.number)),
            )
            listener = _AboutTarget(self.listener, results.data.schema.target.name)
            jobs.append(
                replace(self, recipe=self.recipe.replace(search=own), results=results, listener=listener)
            )
        return jobs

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


@dataclass
class _AboutTarget(Listener):
    """Says which target each note and step concerns."""

    listener: Listener
    name: str

    def note(self, text: str) -> None:
        self.listener.note(f"{self.name}: {text}")

    def progress(self, step: str, done: float | None = None) -> None:
        self.listener.progress(f"{self.name}: {step}", done)


def replay_file(first: Path, number: int) -> Path:
    """Where an earlier search for the target with this number is, given the first target's file."""
    return first if number == 1 else further_folder(first.parent, number) / first.name


def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """With neither, the cluster that POZZOLAN_SCHEDULER names, or else a process for each core."""
    if jobs is not None and scheduler:
        raise PozzolanError("Give --jobs or --scheduler, not both. A cluster uses all of its workers.")
    if jobs is None and (address := scheduler or os.environ.get("POZZOLAN_SCHEDULER")):
        from pozzolan.workers.cluster import ClusterWorkers  # Dask is an extra

        return ClusterWorkers(address)
    return LocalWorkers(jobs)
