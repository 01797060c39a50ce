"""`pozzolan init` and `pozzolan ui`, and the hidden commands that dvc.yaml calls."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

app = Typer()


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")] = Path()) -> None:
    """Make a workspace in which `dvc repro` runs."""
    from pozzolan.cli.console import note
    from pozzolan.stages import new_workspace

    for text in new_workspace.init(folder):
        note(text)
    print(f"Made a workspace in {folder.resolve()}. Run `dvc repro` there.")


@app.command()
def ui(
    host: Annotated[str, Option(help="Any other address opens the store to the network.")] = "127.0.0.1",
    port: int = 5000,
) -> None:
    """Open this workspace in the MLflow UI."""
    from pozzolan.tracking.ui import run_ui
    from pozzolan.tracking.workspace import Workspace

    workspace = Workspace()
    if workspace.server:
        print(f"This workspace logs to a server, whose UI is at {workspace.server}")
        return
    print(f"MLflow UI: http://{host}:{port}/#/experiments?workflowType=machine_learning", flush=True)
    run_ui(workspace, host, port)


@app.command(hidden=True)
def prepare() -> None:
    from pozzolan.stages import prepare

    prepare.prepare()


@app.command(hidden=True)
def stage(stage: str, recipe: str) -> None:
    from pozzolan.cli.console import progress_bars
    from pozzolan.cli.leaderboard import show_evaluation
    from pozzolan.stages.pipeline import run_stage

    with progress_bars() as listener:
        job = run_stage(stage, recipe, listener)
    if stage == "evaluate":
        show_evaluation(job.results.evaluation, job.recipe.validation.protocol)
