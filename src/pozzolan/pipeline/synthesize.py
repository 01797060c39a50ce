"""Stage 2: a synthetic expansion of every fold's training rows."""

from pozzolan.data.mixes import MIN_MIXES
from pozzolan.evaluation.expansions import ALL_ROWS, expand_folds, judge_expansion
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import SynthesisReport


def synthesize_stage(job: Job) -> None:
    folder = job.results.fresh("synthesize")
    report = SynthesisReport()
    if job.recipe.synthesis.rows and len(set(job.problem.groups)) >= MIN_MIXES:
        job.listener.progress("Making synthetic rows")
        expansions = expand_folds(job.problem, job.recipe.synthesis, job.workers)
        for name, expansion in expansions.items():
            expansion.data.save(folder / name)
        whole = expansions[ALL_ROWS]
        quality = job.workers.submit(judge_expansion, job.problem, whole.data).result()
        report = SynthesisReport(
            quality=quality, rejected={n: each.rejected for n, each in expansions.items()}
        )
        job.listener.note(
            f"Made {len(whole.data)} synthetic rows for each of {len(expansions)} training sets, rejecting "
            f"{sum(report.rejected.values())} impossible draws. Quality {quality.overall:.1%}, "
            f"novelty {quality.novelty:.1%}."
        )
    report.save(folder / "synthesis.json")
