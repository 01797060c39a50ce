"""`pozzolan init` and `pozzolan ui`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

app = Typer()


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")] = Path()) -> None:
    """Make a workspace in which `dvc repro` runs."""
    from pozzolan.api.init import init
    from pozzolan.cli.console import note

    for text in init(folder):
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
