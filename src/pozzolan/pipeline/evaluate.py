"""Stage 4: test every family's best on unseen mixes, calibrate the winner, and refit it on all rows."""

import json

import pandas as pd

from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.forward import follow_time
from pozzolan.evaluation.nested import evaluate
from pozzolan.evaluation.record import Evaluation
from pozzolan.formats.csv import save_csv, to_csv
from pozzolan.models.rounding import decimals_for
from pozzolan.models.storage import save_model
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import WINNER
from pozzolan.scoring.folds import Split
from pozzolan.scoring.planning import random_rows_like
from pozzolan.scoring.splittings import BY_MIX, BY_ROW, further_splittings


def evaluate_stage(job: Job) -> None:
    results = job.results
    job.listener.progress(f"Testing on {results.plan.splitting.label}")
    synthetic = {name: results.synthetic(name) for name in results.synthesis.rejected}
    level = job.recipe.intervals.confidence_level
    evaluated = evaluate(job.problem, results.tuning, job.workers, level, synthetic, _stricter_splits(job))
    fitter = Fitter(job.problem, job.workers, results.tuning.served)
    evaluation, winner = follow_time(fitter, evaluated.evaluation, evaluated.model)

    results.fresh("models")
    for name, model in {WINNER: winner, **evaluated.by_family}.items():
        save_model(model, results.model_folder(name))
    _save(job, evaluation)
    _log(job, evaluation)
    if synthetic:
        job.run.log_files(results.of("synthesize"), "synthetic")
        job.run.log_datasets(
            {f"synthetic-{name}": data for name, data in synthetic.items()}, "synthetic", "synthetic"
        )
    if evaluated.model.intervals and evaluated.model.intervals.caveat:
        job.listener.note(evaluated.model.intervals.caveat)
    spent, budget = results.tuning.seconds + evaluation.seconds, job.recipe.search.seconds
    if budget and spent > 1.1 * budget:
        job.listener.note(
            f"Fitting took {spent:.0f} s, over the budget: every family gets at least one trial."
        )


def _stricter_splits(job: Job) -> dict[str, list[Split]]:
    data, plan, splits = job.results.data, job.results.plan, {}
    if plan.splitting == BY_MIX:
        splits[BY_ROW.name] = random_rows_like(plan, data, job.recipe.seed)
    for splitting in further_splittings(data, plan.splitting):
        splits[splitting.name] = splitting.splits(data, job.recipe.seed)
        if not splits[splitting.name]:
            job.listener.note(
                f"The error on {splitting.label} is not measured: too little would be left to train on."
            )
    return splits


def _save(job: Job, evaluation: Evaluation) -> None:
    folder, loss = job.results.fresh("evaluate"), evaluation.loss
    evaluation.save(folder / "evaluation.json")
    headline = {
        f"cv_{loss}",
        *(f"test_{name}" for name in evaluation.test),
        "test_coverage",
        f"forward_{loss}",
    }
    metrics = {name: value for name, value in evaluation.metrics.items() if name in headline}
    (folder / "metrics.json").write_text(json.dumps(metrics, indent=1))
    held_out, data = evaluation.held_out, job.results.data
    rows = held_out.to_frame().round(decimals_for(data)).assign(origin=data.origins[held_out.rows])
    (folder / "held_out.csv").write_text(to_csv(rows), encoding="utf-8")  # for DVC, which takes no Excel mark
    importance = pd.DataFrame(evaluation.importance.items(), columns=["input", f"{loss}_rise"])
    save_csv(importance, folder / "tables" / "permutation_importance.csv")
    if held_out.target.classes:
        counts = held_out.confusion().reset_index(names="measured", allow_duplicates=True)
        save_csv(counts, folder / "tables" / "confusion.csv")


def _log(job: Job, evaluation: Evaluation) -> None:
    metrics = evaluation.metrics | {"evaluation_seconds": evaluation.seconds}
    if quality := job.results.synthesis.quality:
        metrics |= {f"synthetic_{name}": value for name, value in quality.scores.items()}
    job.run.log(metrics, tags={"winner": evaluation.winner, "protocol": evaluation.tested_on})
    job.run.log_files(job.results.of("evaluate"), "evaluation")
    for entry in evaluation.leaderboard:
        if entry.family in job.results.runs.studies:
            job.study_run(entry.family).log(entry.metrics)
