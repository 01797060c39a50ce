"""The hidden commands that dvc.yaml calls."""

from typer import Typer

from pozzolan.cli.reproduce import show_reproduction

app = Typer()


@app.command(hidden=True)
def prepare() -> None:
    from pozzolan.api.pipeline import prepare

    prepare()


@app.command(hidden=True)
def stage(stage: str, recipe: str) -> None:
    from pozzolan.api.pipeline import run_stage
    from pozzolan.cli.leaderboard import show_evaluations
    from pozzolan.cli.progress import progress_bars

    with progress_bars() as listener:
        job = run_stage(stage, recipe, listener)
    if stage == "evaluate":
        show_evaluations([each.evaluation for each in job.results.properties], job.recipe.validation.protocol)


@app.command(hidden=True)
def monitor_stage(recipe: str) -> None:
    from pozzolan.api.pipeline import monitor_log
    from pozzolan.listener import Listener

    monitor_log(recipe, Listener())


@app.command(hidden=True)
def reproduce_stage(recipe: str) -> None:
    from pozzolan.api.pipeline import reproduce_paper
    from pozzolan.cli.progress import progress_bars

    with progress_bars() as listener:
        reproduction = reproduce_paper(recipe, listener)
    if reproduction:
        show_reproduction(reproduction)
