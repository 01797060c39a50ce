"""Moving a version between stages."""

import os

from pozzolan.pipeline import promote as gates
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import Stage, Version
from pozzolan.tracking.workspace import Workspace


def promote(
    name: str,
    version: int | None = None,
    *,
    stage: Stage = "Production",
    force: bool = False,
    workspace: str | os.PathLike = ".",
) -> Version:
    """Moves a version, by default the newest. `force` passes the gates on accuracy, and is recorded."""
    with plain_faults():
        return gates.promote(Workspace(workspace), name, version, stage, force)
