"""The list of stages, and running them: one in each process for dvc.yaml, or in turn for a command."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from pozzolan.data.catalogue import locate_file
from pozzolan.data.compiling import compile_files
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.pipeline.compile import compile_stage
from pozzolan.pipeline.evaluate import evaluate_stage
from pozzolan.pipeline.explain import explain_stage
from pozzolan.pipeline.job import Job, open_workers
from pozzolan.pipeline.prepare import listed_recipe, pipeline_workspace
from pozzolan.pipeline.pulled import open_runs
from pozzolan.pipeline.register import register_stage, require_same_target
from pozzolan.pipeline.reproduce import reproduce_stage
from pozzolan.pipeline.results import Results
from pozzolan.pipeline.synthesize import synthesize_stage
from pozzolan.pipeline.tune import tune_stage
from pozzolan.tracking.registry import Version
from pozzolan.workers.local import InlineWorker


def _compile(job: Job) -> None:
    compiled = compile_files(job.recipe.data, Path())
    for path in (*compiled.paths, *map(locate_file, job.recipe.data.borrow)):
        if not path.absolute().is_relative_to(Path("data").absolute()):
            raise PozzolanError(f"DVC would not see {path} change. Move it into data/, and name it there.")
    compile_stage(job, compiled)


def _monitor(job: Job) -> None:
    from pozzolan.pipeline.monitor import monitor_stage  # it draws a figure too

    monitor_stage(job)


def _report(job: Job) -> None:
    from pozzolan.pipeline.report import report  # only this stage needs all the figures

    version = (job.results.folder / "register" / "version.txt").read_text(encoding="utf-8").strip()
    folder, labels = job.results.fresh("report"), job.recipe.report.labels
    page = report(version, job.workspace, folder, job.listener, labels=labels)
    job.listener.note(f"The report is {page}.")


@dataclass(frozen=True)
class Stage:
    """One step. If it `fits` it needs workers, and if it `logs` it writes to the runs of the search.

    One that is `per_target` runs for each of a recipe's targets in turn.
    """

    run: Callable[[Job], object]
    fits: bool = False
    logs: bool = False
    per_target: bool = False

    def jobs(self, job: Job) -> list[Job]:
        return job.for_each_target() if self.per_target else [job]


STAGES = {
    "monitor": Stage(_monitor),  # only dvc.yaml runs it, since `train` starts after `compile`
    "compile": Stage(_compile),
    "synthesize": Stage(synthesize_stage, fits=True, per_target=True),
    "tune": Stage(tune_stage, fits=True, per_target=True),
    "evaluate": Stage(evaluate_stage, fits=True, logs=True, per_target=True),
    "explain": Stage(explain_stage, logs=True, per_target=True),
    "register": Stage(register_stage, logs=True),
    "reproduce": Stage(reproduce_stage, fits=True),
    "report": Stage(_report, logs=True),
}


def run_stage(stage: str, name: str, listener: Listener) -> Job:
    """Runs one stage on the files in results/, which another process or another machine may have left."""
    if not (step := STAGES.get(stage)):
        raise PozzolanError(f"There is no stage '{stage}'. Choose from: {', '.join(STAGES)}.")
    with closing(open_workers() if step.fits else InlineWorker()) as workers:
        job = Job(
            listed_recipe(name), pipeline_workspace(), Results(Path("results", name)), workers, listener
        )
        with job.turn():
            if step.fits:
                require_same_target(job)
            for each in step.jobs(job):
                step.run(replace(each, runs=open_runs(each)) if step.logs else each)
    return job


def run_until(job: Job, last: str) -> None:
    """Runs the stages after `compile` in turn, up to and including `last`."""
    names = list(STAGES)
    for name in names[names.index("compile") + 1 : names.index(last) + 1]:
        for each in STAGES[name].jobs(job):
            STAGES[name].run(each)


def train_and_register(job: Job) -> Version:
    """Takes a compiled table to a registered version."""
    with job.turn():
        require_same_target(job)
        run_until(job, "explain")
        return register_stage(job)
