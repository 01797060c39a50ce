"""The stages one at a time, as dvc.yaml runs them."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from pozzolan.data.compiling import compile_files
from pozzolan.errors import PozzolanError
from pozzolan.search.workers import InlineWorker
from pozzolan.stages.compile import compile_stage
from pozzolan.stages.evaluate import evaluate_stage
from pozzolan.stages.explain import explain_stage
from pozzolan.stages.job import Job, open_workers
from pozzolan.stages.listener import Listener
from pozzolan.stages.prepare import listed_recipe, pipeline_workspace
from pozzolan.stages.register import register_stage
from pozzolan.stages.reproduce import reproduce_stage
from pozzolan.stages.results import Results
from pozzolan.stages.synthesize import synthesize_stage
from pozzolan.stages.tune import tune_stage


def _compile(job: Job) -> None:
    compiled = compile_files(job.recipe.data, Path())
    for path in compiled.paths:
        if not path.absolute().is_relative_to(Path("data").absolute()):
            raise PozzolanError(f"DVC would not see {path} change. Move it into data/, and name it there.")
    compile_stage(job, compiled)


def _report(job: Job) -> None:
    from pozzolan.stages.report import report  # only this stage needs all the figures

    version = (job.results.folder / "register" / "version.txt").read_text(encoding="utf-8").strip()
    page = report(version, job.workspace, job.results.fresh("report"), job.listener)
    job.listener.note(f"The report is {page}.")


STAGES: dict[str, Callable[[Job], object]] = {
    "compile": _compile,
    "synthesize": synthesize_stage,
    "tune": tune_stage,
    "evaluate": evaluate_stage,
    "explain": explain_stage,
    "register": register_stage,
    "reproduce": reproduce_stage,
    "report": _report,
}
FITTING = ("synthesize", "tune", "evaluate", "reproduce")


def run_stage(stage: str, name: str, listener: Listener) -> Job:
    if stage not in STAGES:
        raise PozzolanError(f"There is no stage '{stage}'. Choose from: {', '.join(STAGES)}.")
    with closing(open_workers() if stage in FITTING else InlineWorker()) as workers:
        job = Job(
            listed_recipe(name), pipeline_workspace(), Results(Path("results", name)), workers, listener
        )
        with job.turn():
            STAGES[stage](job)
    return job
