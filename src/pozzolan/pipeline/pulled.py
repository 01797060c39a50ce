"""Results that the MLflow store does not know: `dvc pull` brought them, or their runs were deleted."""

from pathlib import Path

from pozzolan.pipeline.job import Job
from pozzolan.pipeline.provenance import provenance_of, tags_of
from pozzolan.pipeline.results import WINNER, Results, RunIds
from pozzolan.pipeline.tune import log_inputs, log_selections, run_ids
from pozzolan.tracking.runs import Run
from pozzolan.tracking.search_log import SearchLog, finished_search


def open_runs(job: Job) -> RunIds:
    """This store's runs of the search in `job.results`, restored or logged anew if need be."""
    stored, name = job.results.runs, job.recipe.name
    job.workspace.create()
    if Run.exists(job.workspace, stored.parent):
        runs = stored
    elif found := finished_search(job.workspace, name, key=stored.parent):
        runs = run_ids(job.results.tuning, *found)
    else:
        job.listener.note(f"Logging the search in {job.results.folder}, which this MLflow store lacks.")
        return _log_again(job, key=stored.parent)
    restored = [Run.open(job.workspace, each).restore() for each in (runs.parent, *runs.studies.values())]
    if any(restored):
        job.listener.note(f"Restored the runs of '{name}', which had been deleted in MLflow.")
    return runs


def _log_again(job: Job, key: str) -> RunIds:
    results = job.results
    log = SearchLog(job.workspace, job.recipe.name, key, tags_of(provenance_of(job)))
    with log.running():
        log_inputs(job, log.parent)
        for trial in results.tuning.trials:
            log.log_trial(trial)
        log_selections(results.tuning, log)
        runs = run_ids(results.tuning, log.parent, log.studies)
        _log_later_stages(results, log.parent, runs)
    return runs


def _log_later_stages(results: Results, parent: Run, runs: RunIds) -> None:
    """Logs the results that are there. A stage that DVC is about to run logs its own."""
    studies = {name: Run(parent.client, parent.experiment, each) for name, each in runs.studies.items()}
    folders: list[tuple[Run, Path, str]] = [
        (parent, results.of("tune"), "search"),
        (parent, results.of("synthesize"), "synthetic"),
    ]
    if (results.of("evaluate") / "evaluation.json").exists():
        parent.log(results.evaluation.metrics, tags={"winner": results.evaluation.winner})
        for entry in results.evaluation.leaderboard:
            if entry.family in studies:
                studies[entry.family].log(entry.metrics)
        folders.append((parent, results.of("evaluate"), "evaluation"))
        explained = {WINNER: parent, **studies}
        folders += [(run, results.of("explain") / name, "shap") for name, run in explained.items()]
    for run, folder, under in folders:
        if folder.exists():
            run.log_files(folder, under)
