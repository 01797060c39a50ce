"""The hidden commands that dvc.yaml calls."""

from pathlib import Path

from typer import Typer

from pozzolan.cli.reproduce import show_reproduction

app = Typer()


@app.command(hidden=True)
def prepare() -> None:
    from pozzolan.stages.prepare import prepare

    prepare()


@app.command(hidden=True)
def stage(stage: str, recipe: str) -> None:
    from pozzolan.cli.leaderboard import show_evaluation
    from pozzolan.cli.progress import progress_bars
    from pozzolan.stages.pipeline import run_stage

    with progress_bars() as listener:
        job = run_stage(stage, recipe, listener)
    if stage == "evaluate":
        show_evaluation(job.results.evaluation, job.recipe.validation.protocol)


@app.command(hidden=True)
def reproduce_stage(recipe: str) -> None:
    """DVC runs this for every recipe, so one with no paper is done before any learner is imported."""
    from pozzolan.settings import read_yaml

    if not read_yaml(Path("pipelines", f"{recipe}.yaml")).get("paper"):
        folder = Path("results", recipe, "reproduce")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "no-paper").touch()  # DVC warns of an empty folder
        return

    from pozzolan.cli.progress import progress_bars
    from pozzolan.stages.pipeline import run_stage
    from pozzolan.stages.reproduce import TABLE, Reproduction

    with progress_bars() as listener:
        job = run_stage("reproduce", recipe, listener)
    show_reproduction(Reproduction.load(job.results.folder / TABLE))
