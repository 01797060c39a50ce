"""`pozzolan app`."""

from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Option, Typer

from pozzolan.errors import PozzolanError

app = Typer()


@app.command("app")
def serve_app(
    model: Annotated[
        str | None, Argument(help="The model to open on.  [default: the one in Production]")
    ] = None,
    host: Annotated[
        str, Option(help="Any other address needs a password in POZZOLAN_APP_PASSWORD.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=1, max=65535, help="[default: the first free one from 7860]")
    ] = None,
    browse: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
    read_only: Annotated[
        bool, Option("--read-only", help="Only predict: no training, and no sight of the tested mixes.")
    ] = False,
) -> None:
    """Train, predict, design and monitor on a web page."""
    if not find_spec("waitress"):
        raise PozzolanError("The app needs its web server. In Pozzolan's clone: pip install '.[app]'")
    from pozzolan.app.server import serve
    from pozzolan.tracking.workspace import Workspace

    serve(Workspace(), model, host, port, browse, read_only)
