"""Stage 3: one Optuna study for each family, with every trial logged."""

import hashlib
import time
from pathlib import Path

import pandas as pd

from pozzolan.evaluation.borrowing import choose_borrowing
from pozzolan.formats.csv import save_csv
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.provenance import provenance_of, tags_of
from pozzolan.pipeline.results import RunIds
from pozzolan.search.trial import Trial, pareto_front
from pozzolan.search.tuning import Tuning, attach_archives, attach_replay, create_studies, fingerprint, tune
from pozzolan.tracking.runs import Run
from pozzolan.tracking.search_log import SearchLog


def tune_stage(job: Job) -> None:
    recipe, problem, search = job.recipe, job.problem, job.recipe.search
    job.listener.progress("Opening the stores")
    job.workspace.create()
    studies, studies_key = create_studies(problem, search), fingerprint(problem, search)
    search_key = hashlib.sha256((studies_key + search.model_dump_json()).encode()).hexdigest()[:12]
    log = SearchLog(job.workspace, recipe.name, search_key, tags_of(provenance_of(job)))
    with log.running():
        if search.replay:
            attach_replay(studies, Tuning.load(Path(search.replay)))
        else:
            attach_archives(studies, job.workspace.open_studies(), f"{recipe.name}/{studies_key}")
        log_inputs(job, log.parent)
        started, tracking = time.perf_counter(), []

        def on_trial(trial: Trial) -> None:
            before = time.thread_time()
            log.log_trial(trial)
            tracking.append(time.thread_time() - before)
            done = sum(len(study.trials) for study in studies) / sum(study.limit for study in studies)
            spent = (time.perf_counter() - started) / (search.seconds or float("inf"))
            job.listener.progress("Tuning", min(max(done, spent), 1))

        job.listener.progress("Tuning", 0)
        tuning = tune(problem, search, studies, job.workers, recipe.synthesis.rows, on_trial)
        tuning = choose_borrowing(problem, tuning, job.workers)
        _save(job, tuning, log)
        log_selections(tuning, log)
        log.parent.log({"tuning_seconds": tuning.seconds, "tracking_cpu_seconds": sum(tracking)})
        log.parent.log_files(job.results.of("tune"), "search")
    for note in _mishaps(tuning):
        job.listener.note(note)


def log_inputs(job: Job, parent: Run) -> None:
    """Logs the search's settings, and the table with its raw files."""
    data = job.results.data
    parent.log(
        params={"target": data.schema.target.name, **job.recipe.search.model_dump(exclude_none=True)},
        metrics={"rows": len(data), "mixes": data.mix_count},
    )
    parent.log_files(job.results.of("compile"), "data")
    parent.log_datasets({job.recipe.name: data}, "training", "data")


def log_selections(tuning: Tuning, log: SearchLog) -> None:
    """Gives each study's run the scores and settings of its best trial."""
    for selection in tuning.selections if tuning.served.searched else [tuning.served]:
        for name, candidate in selection.candidates.items():
            log.studies[f"{selection.partition}/{name}"].log(
                {f"cv_{metric}": value for metric, value in selection.cv[name].items()},
                tags={"best_trial": candidate.number, "best_settings": candidate.final_settings},
            )


def run_ids(tuning: Tuning, parent: Run, studies: dict[str, Run]) -> RunIds:
    """The runs that later stages write to: the parent, and the studies that chose the served model."""
    served = tuning.served
    ids = {name: studies[f"{served.partition}/{name}"].id for name in served.candidates}
    return RunIds(parent=parent.id, studies=ids)


def _save(job: Job, tuning: Tuning, log: SearchLog) -> None:
    folder, served = job.results.fresh("tune"), tuning.served
    tuning.save(folder / "tuning.json")
    run_ids(tuning, log.parent, log.studies).save(folder / "runs.json")
    for name, candidate in served.candidates.items():
        trials = [t for t in tuning.trials if (t.partition, t.study) == (served.partition, name)]
        if front := pareto_front(trials):
            rows = [
                {"trial": t.number, "cv_loss": t.outcome.loss, "gap": t.outcome.gap}
                | {"picked": t.number == candidate.number, **t.outcome.settings}
                for t in front
            ]
            save_csv(pd.DataFrame(rows), folder / f"{name}_front.csv")


def _mishaps(tuning: Tuning) -> list[str]:
    notes = []
    if tuning.resumed:
        notes.append(f"Took {tuning.resumed} finished trials from an earlier run of the same search.")
    if failed := [trial for trial in tuning.trials if trial.outcome.state == "failed"]:
        notes.append(
            f"{len(failed)} trials failed. The first, of {failed[0].family}: {failed[0].outcome.reason}"
        )
    return notes
