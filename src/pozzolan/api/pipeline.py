"""What dvc.yaml asks for. Imports wait until they are needed, since DVC starts a process for each stage."""

from pathlib import Path
from typing import TYPE_CHECKING

from pozzolan.listener import Listener
from pozzolan.settings import read_yaml

if TYPE_CHECKING:
    from pozzolan.pipeline.job import Job
    from pozzolan.pipeline.reproduce import Reproduction


def prepare() -> None:
    """Puts missing public tables in data/, and writes the files that show DVC what has changed."""
    from pozzolan.pipeline.prepare import prepare

    prepare()


def run_stage(stage: str, recipe: str, listener: Listener) -> "Job":
    """Runs one stage of a recipe in pipelines/, and leaves its files in results/."""
    from pozzolan.pipeline.stages import run_stage

    return run_stage(stage, recipe, listener)


def monitor_log(recipe: str, listener: Listener) -> None:
    """Checks the Production model on the recipe's log. DVC runs this for every recipe, even with no dates."""
    from pyarrow.parquet import read_schema

    if "_date" in read_schema(Path("results", recipe, "compile", "table.parquet")).names:
        run_stage("monitor", recipe, listener)
    else:
        _leave_mark(Path("results", recipe, "monitor", "no-dates"))


def reproduce_paper(recipe: str, listener: Listener) -> "Reproduction | None":
    """Makes the table of the recipe's paper. DVC runs this for every recipe, even one with no paper."""
    if not read_yaml(Path("pipelines", f"{recipe}.yaml")).get("paper"):
        _leave_mark(Path("results", recipe, "reproduce", "no-paper"))
        return None

    from pozzolan.pipeline.reproduce import TABLE, Reproduction

    return Reproduction.load(run_stage("reproduce", recipe, listener).results.folder / TABLE)


def _leave_mark(path: Path) -> None:
    """For a stage with nothing to do, since DVC warns of an empty folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
