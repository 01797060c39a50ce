"""What every stage is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from filelock import Timeout

from pozzolan.recipe import Recipe
from pozzolan.search.problem import Problem
from pozzolan.search.workers import Workers
from pozzolan.stages.listener import Listener
from pozzolan.stages.results import Results
from pozzolan.tracking.runs import Run
from pozzolan.tracking.workspace import Workspace


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    workspace: Workspace
    results: Results
    workers: Workers
    listener: Listener = field(default_factory=Listener)

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.results.data, self.results.plan, self.recipe.search.engineered, self.recipe.seed)

    @cached_property
    def run(self) -> Run:
        return Run.open(self.workspace, self.results.runs.parent)

    def study_run(self, name: str) -> Run:
        return Run(self.run.client, self.run.experiment, self.results.runs.studies[name])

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
            yield
        finally:
            lock.release()
