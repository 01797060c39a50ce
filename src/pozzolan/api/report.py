"""Writing the report of a registered version."""

import os
from pathlib import Path

from pozzolan.listener import Listener
from pozzolan.pipeline.report import fetch_report, opening
from pozzolan.pipeline.report import report as write_report
from pozzolan.recipe import read_recipe
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import Registry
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


def summary(model: str, workspace: str | os.PathLike = ".") -> dict[str, list[str]]:
    """The questions that the report opens with, each with the paragraphs that answer it."""
    store = Workspace(workspace)
    with plain_faults():
        return opening(Registry(store).find(model), store)


def kept_report(model: str, folder: Path, workspace: str | os.PathLike, listener: Listener) -> Path:
    """As `report`, but a report that was logged before is copied, and not made again."""
    store = Workspace(workspace)
    with plain_faults():
        logged = fetch_report(Registry(store).find(model), store, folder)
    return logged or report(model, folder, workspace=workspace, listener=listener)
