"""Checking a model against a plant's log, with a page to read and a run to look back on."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from pozzolan.api.predict import load_version, one_target
from pozzolan.data.matching.naming import name_columns
from pozzolan.data.reading import from_frame, read_table
from pozzolan.data.schema import DateOrder
from pozzolan.data.spec import DecimalMark
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.models.model import Model
from pozzolan.monitoring.findings import Findings
from pozzolan.outputs import check_output
from pozzolan.pipeline.monitor import monitor_table
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.workspace import Workspace


def monitor(
    model: str | Model,
    log: str | os.PathLike | pd.DataFrame,
    *,
    target: str | None = None,
    output: str | os.PathLike | None = None,
    force: bool = False,
    date: str | None = None,
    dates: DateOrder | None = None,
    columns: Mapping[str, str | None] | None = None,
    units: Mapping[str, str] | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    workspace: str | os.PathLike = ".",
    listener: Listener | None = None,
) -> Findings:
    """Whether the model still holds on the log's new results. The answer has `alarm`, `shift` and `since`.

    The page is written to `output`, by default reports/NAME/monitor.html, and a run is logged for the
    version. A model that is already loaded has neither by default. `date` names the column with the date of
    casting, and `dates` says whether the day or the month comes first, where the log leaves those open.
    `target` picks one of a model's several targets, in place of the first.
    """
    listener, store = listener or Listener(), Workspace(workspace)
    table = (
        from_frame(log, "the log", decimal)
        if isinstance(log, pd.DataFrame)
        else read_table(Path(log), sheet, decimal)
    )
    for text in table.notes:
        listener.note(text)
    loaded, version = load_version(model, workspace, listener) if isinstance(model, str) else (model, None)
    names = [each.schema.target.name for each in loaded.properties]
    loaded = one_target(loaded, target, listener)
    page = Path(output) if output else None
    if isinstance(model, str) and not page:
        number = names.index(loaded.schema.target.name) + 1
        name = f"target{number}_" * (number > 1) + "monitor.html"  # as the report names its files
        page = store.root / "reports" / (version.name if version else "") / name
    if page:
        if not isinstance(log, pd.DataFrame) and page.exists() and page.samefile(log):
            raise PozzolanError(f"{page} is the file being read. Choose another name for the output.")
        check_output(page, force)
    table = name_columns(table, loaded.schema, columns, units, date, dates)
    with plain_faults():
        return monitor_table(loaded, table, version, store, page, listener, force)
