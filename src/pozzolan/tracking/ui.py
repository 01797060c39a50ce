"""MLflow's own UI, on a workspace's store, and links into it."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from pozzolan.errors import PozzolanError
from pozzolan.tracking.workspace import Workspace

FIRST_PORT = 5001 if sys.platform == "darwin" else 5000  # on a Mac, AirPlay holds MLflow's usual 5000


@contextmanager
def running_ui(workspace: Workspace, host: str, port: int | None) -> Iterator[subprocess.Popen]:
    """Starts MLflow's server, and stops it at the end of the block."""
    workspace.client.search_experiments(max_results=1)  # fails clearly with no store, and follows a move
    port = _free_port(host, port)
    command = [sys.executable, "-m", "mlflow", "server", f"--host={host}", f"--port={port}", "--workers=1"]
    settings = {
        "MLFLOW_BACKEND_STORE_URI": workspace.tracking_uri,  # may hold a password, so not an argument
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # GenAI workers, a gigabyte that nothing here uses
        "PYTHONWARNINGS": "ignore",  # about MLflow's own libraries, which the user cannot mend
    }
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # Windows cannot browse to "any address"
    (saved := _address_file(workspace)).parent.mkdir(exist_ok=True)
    with subprocess.Popen(command, cwd=workspace.root, env=os.environ | settings) as server:
        try:
            saved.write_text(f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}", "utf-8")
            yield server
        finally:
            server.terminate()
            saved.unlink(missing_ok=True)


def address(workspace: Workspace) -> str:
    """The team's server, or else where this workspace's UI is running, or would run."""
    with suppress(FileNotFoundError):
        return workspace.server or _address_file(workspace).read_text("utf-8")
    return f"http://127.0.0.1:{FIRST_PORT}"


def link(workspace: Workspace, run_id: str, studies_by: str | None = None) -> str:
    """Where the MLflow UI shows a run, or else its studies in the order of a metric."""
    experiment = workspace.client.get_run(run_id).info.experiment_id
    page, query = f"runs/{run_id}", {"workflowType": "machine_learning"}
    if studies_by:
        page = "runs"
        query["searchFilter"] = f"tags.level = 'study' and tags.search_run = '{run_id}'"
        query |= {"orderByKey": f"metrics.`{studies_by}`", "orderByAsc": "true"}
    return f"{address(workspace)}/#/experiments/{experiment}/{page}?{urlencode(query, quote_via=quote)}"


def _address_file(workspace: Workspace) -> Path:
    return workspace.root / ".pozzolan" / "ui-address"


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(FIRST_PORT, FIRST_PORT + 100):
        with suppress(OSError), socket.create_server((host, port), family=family):
            return port
    raise PozzolanError(
        f"Cannot listen on {host} at port {wanted or FIRST_PORT}. Try another --port or --host."
    )
