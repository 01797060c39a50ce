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
    model: Annotated[
        str | None, Argument(help="The model to open on.  [default: the last one changed]")
    ] = None,
    host: Annotated[str, Option(help="Any other address opens the store to the network.")] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=1, max=65535, help="[default: the first free one from 5000, or on a Mac 5001]")
    ] = None,
) -> None:
    """Show a model's runs in the MLflow UI."""
    from pozzolan.tracking.ui import first_page, running_ui
    from pozzolan.tracking.workspace import Workspace

    workspace = Workspace()
    if workspace.server:
        print(f"This workspace logs to a server, whose UI is at {first_page(workspace, model)}")
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running_ui(workspace, host, port) as server:
        print(f"MLflow UI: {first_page(workspace, model)}", flush=True)
        raise Exit(server.wait())
