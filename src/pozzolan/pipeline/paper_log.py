"""A reproduction in MLflow: a run with the table, and under it a run for each model and protocol."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pozzolan.papers.reproduction import Findings
from pozzolan.papers.table import Row
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.provenance import provenance_of, tags_of
from pozzolan.recipe.paper import Figure, Paper
from pozzolan.tracking.runs import Run

LEAKY = {"protocol": "random_rows"}


def log_reproduction(
    job: Job, paper: Paper, rows: Sequence[Row], findings: Mapping[str, Findings], folder: Path
) -> None:
    name = job.recipe.name
    tags = tags_of(provenance_of(job)) | {"paper": name, "owner": job.workspace.owner}
    parent = Run.start(job.workspace, name, f"{name} table", tags | LEAKY | {"level": "reproduction"})
    parent.log(params={"citation": paper.citation, "seeds": paper.seeds, "test_size": paper.test_size})
    parent.log_files(folder, "reproduction")
    tags["level"] = "paper_model"
    for label, found in findings.items():
        own = [row for row in rows if row.model == label]
        if measured := [row for row in own if row.same_protocol is not None]:
            run = parent.child(f"{label} (paper's protocol)", tags | LEAKY)
            figures = {row.metric: Figure.parse(row.metric) for row in measured}
            by_seed = [
                _named("seed", {metric: each.get(figure) for metric, figure in figures.items()})
                for each in found.by_seed
            ]
            medians = _named("median", {row.metric: row.same_protocol for row in measured})
            published = _named("published", {row.metric: row.published for row in measured})
            run.log(medians | published, _picks("seed", found.picked_by_seed), steps=by_seed)
            run.end()
        if unseen := _named("unseen_mix", {row.metric: row.unseen_mix for row in own}):
            run = parent.child(f"{label} (unseen mixes)", tags)
            run.log(unseen, _picks("fold", found.picked_by_fold))
            run.end()
    parent.end()


def _named(prefix: str, values: Mapping[str, float | None]) -> dict[str, float]:
    """MLflow refuses a name with brackets, which a column's has."""
    return {
        re.sub(r"\W+", "_", f"{prefix}_{name}").rstrip("_"): value
        for name, value in values.items()
        if value is not None
    }


def _picks(each: str, settings: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {f"settings_{each}_{number}": picked for number, picked in enumerate(settings, 1)}
