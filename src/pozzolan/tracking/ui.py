"""MLflow's own UI, on a workspace's store, and links into it."""

import os
import sys
from typing import NoReturn
from urllib.parse import quote, urlencode

from pozzolan.tracking.workspace import Workspace


def run_ui(workspace: Workspace, host: str, port: int) -> NoReturn:
    """Becomes the server's process. The store's URI may hold a password, so it stays off the command line."""
    workspace.client.search_experiments(max_results=1)  # fails clearly with no store, and follows a move
    command = [sys.executable, "-m", "mlflow", "server", f"--host={host}", f"--port={port}", "--workers=1"]
    settings = {
        "MLFLOW_BACKEND_STORE_URI": workspace.tracking_uri,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # GenAI workers, a gigabyte that nothing here uses
        "PYTHONWARNINGS": "ignore",  # about MLflow's own libraries, which the user cannot mend
    }
    os.chdir(workspace.root)
    os.execve(sys.executable, command, os.environ | settings)


def link(workspace: Workspace, run_id: str, studies_by: str | None = None) -> str:
    """Where the MLflow UI shows a run, or else its studies in the order of a metric."""
    experiment = workspace.client.get_run(run_id).info.experiment_id
    server = workspace.server or "http://127.0.0.1:5000"
    page, query = f"runs/{run_id}", {"workflowType": "machine_learning"}
    if studies_by:
        page = "runs"
        query["searchFilter"] = f"tags.level = 'study' and tags.search_run = '{run_id}'"
        query |= {"orderByKey": f"metrics.`{studies_by}`", "orderByAsc": "true"}
    return f"{server}/#/experiments/{experiment}/{page}?{urlencode(query, quote_via=quote)}"
