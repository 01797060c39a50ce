"""MLflow's own UI, on a workspace's store."""

import os
import sys
from typing import NoReturn

from pozzolan.tracking.workspace import Workspace


def run_ui(workspace: Workspace, host: str, port: int) -> NoReturn:
    """Becomes the server's process. The store's URI may hold a password, so it stays off the command line."""
    workspace.client.search_experiments(
        max_results=1
    )  # fails clearly if there is no store, and follows a move
    command = [
        sys.executable,
        "-m",
        "mlflow",
        "server",
        "--host",
        host,
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    settings = {
        "MLFLOW_BACKEND_STORE_URI": workspace.tracking_uri,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # GenAI workers, a gigabyte that nothing here uses
    }
    os.chdir(workspace.root)
    os.execve(sys.executable, command, os.environ | settings)
