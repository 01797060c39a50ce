"""Writing the report of a registered version."""

import os
from pathlib import Path

from pozzolan.listener import Listener
from pozzolan.pipeline.report import report as write_report
from pozzolan.recipe import read_recipe
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.workspace import Workspace


def report(
    model: str,
    folder: str | os.PathLike | None = None,
    *,
    force: bool = False,
    workspace: str | os.PathLike = ".",
    listener: Listener | None = None,
) -> Path:
    """Writes the report into `folder`, by default reports/NAME, and gives the path of its page.

    `model` may be a recipe's file. The report is then of its newest version, with the labels that it has now.
    """
    labels = None
    if model.lower().endswith((".yaml", ".yml")):
        recipe = read_recipe(Path(model), Path(workspace, "params.yaml"))
        model, labels = f"{recipe.name}/latest", recipe.report.labels
    with plain_faults():
        where = Path(folder) if folder else None
        return write_report(model, Workspace(workspace), where, listener or Listener(), force, labels)
