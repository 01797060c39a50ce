"""A paper's table: its figures beside ours, with the recipe's own model as the last row."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from pozzolan.data.compiling.outliers import grubbs_outliers
from pozzolan.data.dataset import Dataset
from pozzolan.errors import PozzolanError
from pozzolan.formats.csv import save_csv
from pozzolan.models.storage import load_model
from pozzolan.papers.checks import check_protocol
from pozzolan.papers.columns import check_columns
from pozzolan.papers.outside import read_outside
from pozzolan.papers.protocol import figures_of
from pozzolan.papers.reproduction import DEFAULT_MODEL, Findings, run_paper
from pozzolan.papers.table import Row, tabulate
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.paper_log import log_reproduction
from pozzolan.pipeline.results import Results
from pozzolan.recipe import Recipe
from pozzolan.recipe.paper import TEST, Paper
from pozzolan.record import Record

TABLE = Path("reproduce", "table.json")


class Reproduction(Record):
    """`stand_in` names the table that took the place of the paper's own, if one did."""

    paper: str
    citation: str
    stand_in: str | None
    seeds: int
    rows: tuple[Row, ...]
    notes: tuple[str, ...]


def reproduce_stage(job: Job) -> Reproduction:
    recipe, paper, data = job.recipe, paper_of(job.recipe), job.results.data
    outside, notes = check_recipe(recipe, data)
    cleaned = data
    if recipe.validation.drop_outliers and not data.schema.target.classes:
        cleaned = data.take(~grubbs_outliers(data.y))
        notes.append(f"Grubbs' test at 5% removed {len(data) - len(cleaned)} of the {len(data)} rows.")

    def progress(done: float) -> None:
        job.listener.progress("Running the paper's models", done)

    progress(0)
    findings = run_paper(job.problem, paper, cleaned, outside, job.workers, progress)
    findings[DEFAULT_MODEL] = _default_model(job.results, outside)
    rows = tuple(tabulate(paper, findings, data.schema.names, compares=not recipe.stand_in))
    reproduction = Reproduction(
        paper=recipe.name,
        citation=paper.citation,
        stand_in=recipe.stand_in,
        seeds=paper.seeds,
        rows=rows,
        notes=(*_verdict(rows), *notes, *_method(job), *paper.remarks),
    )
    folder = job.results.fresh(TABLE.parent.name)
    reproduction.save(job.results.folder / TABLE)
    table = pd.DataFrame(row.model_dump() for row in rows).assign(stand_in=recipe.stand_in)
    save_csv(table, folder / "table.csv")
    log_reproduction(job, paper, rows, findings, folder)
    return reproduction


def paper_of(recipe: Recipe) -> Paper:
    if not recipe.paper:
        raise PozzolanError(f"The recipe {recipe.name} has no `paper` section. `pozzolan train` runs it.")
    return recipe.paper


def check_recipe(recipe: Recipe, data: Dataset) -> tuple[Dataset | None, list[str]]:
    """The outside test, and notes on the table."""
    paper, notes = paper_of(recipe), []
    if recipe.validation.protocol != "unseen_mix":
        raise PozzolanError(
            "A paper is compared on unseen mixes, so set `validation.protocol` to unseen_mix."
        )
    if recipe.stand_in:
        notes.append(
            f"STAND-IN: the paper's table is not public, so this is its method on {recipe.stand_in}. These "
            "figures cannot be set against the published ones. Give your copy of its table with --data FILE."
        )
    elif paper.columns:
        found = ", ".join(
            f"{theirs} is {own!r}" for theirs, own in check_columns(paper.columns, data).items()
        )
        notes.append(f"The table has the paper's columns, within their ranges: {found}.")
    if not recipe.stand_in and paper.rows not in (None, len(data)):
        notes.append(f"The paper has {paper.rows} rows, and this table has {len(data)}.")
    check_protocol(paper, data)
    return read_outside(paper.outside, data) if paper.outside else None, notes


def _default_model(results: Results, outside: Dataset | None) -> Findings:
    held_out = results.evaluation.held_out
    figures = figures_of(TEST, held_out.measured, held_out.predicted)
    if outside:
        figures |= figures_of("outside", outside.y, load_model(results.model_folder()).estimate(outside.X))
    return Findings((), figures)


def _verdict(rows: tuple[Row, ...]) -> Iterator[str]:
    if places := [row.published_is for row in rows if row.published_is]:
        outside = len(places) - places.count("inside")
        yield f"Outside our range under the same protocol: {outside} of the {len(places)} published figures."


def _method(job: Job) -> Iterator[str]:
    evaluation, folds = job.results.evaluation, len(job.results.plan.tested)
    yield (
        f"Unseen mixes: {len(set(evaluation.held_out.mixes))} mixes in {folds} outer "
        f"fold{'s' * (folds > 1)}, which had no say in any setting. {DEFAULT_MODEL} is scored on the same "
        f"folds, after a search of {', '.join(job.results.tuning.served.candidates)} in each."
    )
    if evaluation.verdict:
        yield evaluation.verdict.sentence
