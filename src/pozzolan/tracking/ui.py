"""MLflow's own UI, on a workspace's store, and links into it."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from pozzolan.listening import listening_socket, url_of
from pozzolan.tracking.registry import Registry
from pozzolan.tracking.runs import Run
from pozzolan.tracking.workspace import Workspace

FIRST_PORT = 5001 if sys.platform == "darwin" else 5000  # on a Mac, AirPlay holds MLflow's usual 5000
VIEW = "pozzolan"
VIEW_TAG = f"mlflow.sharedViewState.{VIEW}"  # where MLflow's own Share button keeps a view
NOT_GENAI = {"workflowType": "machine_learning"}
WITHOUT_TRIALS = {"searchFilter": "tags.level != 'trial'"}  # or else they fill the first page


@contextmanager
def running_ui(workspace: Workspace, host: str, port: int | None) -> Iterator[subprocess.Popen]:
    """Starts MLflow's server, and stops it at the end of the block."""
    workspace.client.search_experiments(max_results=1)  # fails clearly with no store, and follows a move
    with listening_socket(host, port, FIRST_PORT) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "mlflow", "server", f"--host={host}", f"--port={port}", "--workers=1"]
    command.append("--uvicorn-opts=--log-level warning")  # or else a line for each request buries the link
    settings = {
        "MLFLOW_BACKEND_STORE_URI": workspace.tracking_uri,  # may hold a password, so not an argument
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # GenAI workers, a gigabyte that nothing here uses
        "PYTHONWARNINGS": "ignore",  # about MLflow's own libraries, which the user cannot mend
    }
    (saved := _address_file(workspace)).parent.mkdir(exist_ok=True)
    with subprocess.Popen(command, cwd=workspace.root, env=os.environ | settings) as server:
        try:
            saved.write_text(url_of(host, port), "utf-8")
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
    page, query = f"runs/{run_id}", dict(NOT_GENAI)
    if studies_by:
        page = "runs"
        query["searchFilter"] = f"tags.level = 'study' and tags.search_run = '{run_id}'"
        query |= {"orderByKey": f"metrics.`{studies_by}`", "orderByAsc": "true"}
    return _url(workspace, f"experiments/{experiment}/{page}", query)


def first_page(workspace: Workspace, model: str | None) -> str:
    """The runs of a model, by default of the one that changed last."""
    registry = Registry(workspace)
    if not (model := model or next(iter(registry.names()), None)):
        return _url(workspace, "experiments", NOT_GENAI)
    run = Run.open(workspace, registry.find(model, "latest").run_id)
    has_view = VIEW_TAG in run.client.get_experiment(run.experiment).tags
    view = {"viewStateShareKey": VIEW} if has_view else WITHOUT_TRIALS
    return _url(workspace, f"experiments/{run.experiment}/runs", NOT_GENAI | view)


def save_view(run: Run, metrics: Sequence[str]) -> None:
    """Makes `first_page` show these metrics beside each run's name, in this run's experiment."""
    columns = [*(f"metrics.`{name}`" for name in metrics), "tags.`winner`"]
    view = WITHOUT_TRIALS | {"selectedColumns": columns}
    run.client.set_experiment_tag(run.experiment, VIEW_TAG, json.dumps(view))


def _url(workspace: Workspace, page: str, query: dict[str, str]) -> str:
    return f"{address(workspace)}/#/{page}?{urlencode(query, quote_via=quote)}"


def _address_file(workspace: Workspace) -> Path:
    return workspace.root / ".pozzolan" / "ui-address"
