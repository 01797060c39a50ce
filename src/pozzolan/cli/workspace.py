"""`pozzolan init` and `pozzolan ui`."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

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
    port: Annotated[
        int | None, Option(min=1, max=65535, help="[default: the first free one from 5000, or on a Mac 5001]")
    ] = None,
) -> None:
    """Open this workspace in the MLflow UI."""
    from pozzolan.tracking.ui import address, running_ui
    from pozzolan.tracking.workspace import Workspace

    workspace = Workspace()
    if workspace.server:
        print(f"This workspace logs to a server, whose UI is at {workspace.server}")
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running_ui(workspace, host, port) as server:
        print(f"MLflow UI: {address(workspace)}/#/experiments?workflowType=machine_learning", flush=True)
        raise Exit(server.wait())
