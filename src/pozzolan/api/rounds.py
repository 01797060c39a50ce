"""Logging a round of trial mixes as a run, beside the earlier rounds of the same sheet."""

import hashlib
from pathlib import Path

import pandas as pd

from pozzolan.api.suggest import Suggestion
from pozzolan.campaign.progress import followed_up, progress_plot, record
from pozzolan.errors import PozzolanError
from pozzolan.figures.style import save_figure
from pozzolan.formats.csv import save_csv
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.runs import Run, find_runs
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.ui import link
from pozzolan.tracking.workspace import Workspace
from pozzolan.wording import number

EXPERIMENT = "trial rounds"  # no model can have this name
RECORD = "forecasts.parquet"


def log_round(
    suggestion: Suggestion, sheet: Path, workspace: str | Path = "."
) -> tuple[pd.DataFrame, list[str]]:
    """What became of earlier proposals, and notes. A store that cannot be written does not stop the round."""
    try:
        with plain_faults():
            return _log(suggestion, sheet, Workspace(workspace))
    except (PozzolanError, OSError) as error:
        return followed_up(suggestion.round, []), [f"The round is not logged: {error}"]


def _log(suggestion: Suggestion, sheet: Path, workspace: Workspace) -> tuple[pd.DataFrame, list[str]]:
    found, aims = suggestion.round, suggestion.round.aims
    # A campaign is known by its inputs, since a sheet is often saved under a new name for each round.
    campaign = hashlib.sha256("\n".join(sorted(aims.book.schema.names)).encode()).hexdigest()[:16]
    workspace.create()
    history = followed_up(found, _earlier(workspace, campaign))
    turn, measured = history["round"].nunique() + 1, history.dropna()
    metrics = {"round": turn, "mixes_cast": int(aims.book.is_cast.sum())}
    metrics |= {"best": found.best.value} if found.best else {}
    notes = []
    if len(measured):
        held = measured["measured"].between(measured["lower"], measured["upper"]).sum()
        error = (measured["measured"] - measured["prediction"]).abs().mean()
        metrics |= {"forecast_mae": error, "forecast_coverage": held / len(measured)}
        notes.append(
            f"Of {len(measured)} earlier proposals that have their result, {held} fell within the 90% "
            f"interval, and the forecasts missed by {number(error)} on average."
        )
    run = Run.start(workspace, EXPERIMENT, f"{sheet.stem}: round {turn}", {"campaign": campaign})
    run.log(metrics, {"sheet": sheet.name, "goal": aims.words, **aims.goal.model_dump(exclude_none=True)})
    with scratch() as folder:
        save_csv(suggestion.mixes, folder / "mixes.csv")
        record(found).to_parquet(folder / RECORD)
        text = "\n".join([aims.words, suggestion.outlook, *notes, *suggestion.notes])
        (folder / "notes.txt").write_text(text + "\n", encoding="utf-8")
        if aims.goal.batch:
            (folder / "batch-sheet.html").write_text(
                suggestion.batch_sheet(aims.goal.batch), encoding="utf-8"
            )
        save_figure(progress_plot(found, history), folder / "progress.png")
        run.log_files(folder, "round")
    run.end()
    return history, [*notes, f"Logged as round {turn}, with its plot: {link(workspace, run.id)}"]


def _earlier(workspace: Workspace, campaign: str) -> list[pd.DataFrame]:
    """The records of the campaign's runs, oldest first."""
    condition = f"tags.campaign = '{campaign}' and attributes.status = 'FINISHED'"
    runs = list(find_runs(workspace.client, workspace.experiment(EXPERIMENT), condition))
    with scratch() as folder:
        paths = (Run.open(workspace, run.info.run_id).fetch_files(f"round/{RECORD}", folder) for run in runs)
        return [pd.read_parquet(path) for path in paths][::-1]
