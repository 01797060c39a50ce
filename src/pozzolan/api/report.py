"""Writing the report of a registered version."""

import os
from pathlib import Path

from pozzolan.listener import Listener
from pozzolan.pipeline.report import report as write_report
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
    """Writes the report into `folder`, by default reports/NAME, and gives the path of its page."""
    with plain_faults():
        where = Path(folder) if folder else None
        return write_report(model, Workspace(workspace), where, listener or Listener(), force)
