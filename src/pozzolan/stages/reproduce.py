"""A paper's table: its figures beside ours, with the recipe's own model as the last row."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from pozzolan.data.audit import grubbs_outliers
from pozzolan.data.compiling import compile_files
from pozzolan.data.dataset import Dataset
from pozzolan.data.headers import listing
from pozzolan.data.writing import to_csv
from pozzolan.errors import PozzolanError
from pozzolan.learn.storage import load_model
from pozzolan.paper import TEST, Paper
from pozzolan.recipe import Recipe, read_recipe, read_yaml
from pozzolan.record import Record
from pozzolan.search.protocol import figures_of
from pozzolan.search.reproduction import DEFAULT_MODEL, Findings, Row, run_paper, tabulate
from pozzolan.stages.compile import compile_stage
from pozzolan.stages.evaluate import evaluate_stage
from pozzolan.stages.job import Job, open_workers
from pozzolan.stages.listener import Listener
from pozzolan.stages.new_workspace import template
from pozzolan.stages.paper_inputs import check_columns, check_protocol, read_outside
from pozzolan.stages.paper_log import log_reproduction
from pozzolan.stages.results import Results
from pozzolan.stages.synthesize import synthesize_stage
from pozzolan.stages.tune import tune_stage
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace

TABLE = Path("reproduce", "table.json")


class Reproduction(Record):
    """`stand_in` names the table that took the place of the paper's own, if one did."""

    paper: str
    citation: str
    stand_in: str | None
    seeds: int
    rows: tuple[Row, ...]
    notes: tuple[str, ...]


def reproduce(
    name: str,
    *,
    data: str | os.PathLike | None = None,
    seeds: int | None = None,
    trials: int | None = None,
    jobs: int | None = None,
    listener: Listener | None = None,
    **decisions: Any,
) -> Reproduction:
    """Runs a paper's recipe up to its table, and registers nothing.

    `data` is the user's copy of the paper's table, and `decisions` are keys of the recipe's `data` section.
    `trials` is for every search: the paper's, and that of the default model.
    """
    given = {key: value for key, value in decisions.items() if value is not None}
    recipe = _read(_find(name), given | ({"files": [os.fspath(data)]} if data else {}), seeds, trials)
    if data and not _paper(recipe).columns:
        raise PozzolanError(f"{recipe.name} runs on a public table, so it takes no --data.")
    compiled = compile_files(recipe.data, Path())
    _check(recipe, compiled.dataset)
    with plain_faults(), closing(open_workers(jobs)) as workers, scratch() as folder:
        job = Job(recipe, Workspace(), Results(folder), workers, listener or Listener())
        compile_stage(job, compiled)
        with job.turn():
            for stage in (synthesize_stage, tune_stage, evaluate_stage):
                stage(job)
            return reproduce_stage(job)


def reproduce_stage(job: Job) -> Reproduction:
    recipe, paper, data = job.recipe, _paper(job.recipe), job.results.data
    outside, notes = _check(recipe, data)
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
    (folder / "table.csv").write_text(to_csv(table), encoding="utf-8")
    log_reproduction(job, paper, rows, findings, folder)
    return reproduction


def _find(name: str) -> Path:
    """The workspace's own recipe comes before the one that ships."""
    folders = (template() / "pipelines", Path("pipelines"))
    recipes = {path.stem: path for folder in folders for path in folder.glob("*.yaml")}
    if name not in recipes:
        papers = sorted(stem for stem, path in recipes.items() if "paper" in read_yaml(path))
        raise PozzolanError(f"There is no paper {name!r}. Choose from {listing(papers, 30)}.")
    return recipes[name]


def _read(path: Path, data: Mapping[str, Any], seeds: int | None, trials: int | None) -> Recipe:
    defaults = Path("params.yaml")
    paper = _paper(read_recipe(path, defaults)).model_dump()
    overrides = {"data": data, "paper": paper | ({} if seeds is None else {"seeds": seeds})}
    if trials is not None:
        overrides["search"] = {"trials": trials}
        for search in filter(None, (model["search"] for model in paper["models"].values())):
            search["trials"] = trials
    return read_recipe(path, defaults, overrides)


def _paper(recipe: Recipe) -> Paper:
    if not recipe.paper:
        raise PozzolanError(f"The recipe {recipe.name} has no `paper` section. `pozzolan train` runs it.")
    return recipe.paper


def _check(recipe: Recipe, data: Dataset) -> tuple[Dataset | None, list[str]]:
    """The outside test, and notes on the table."""
    paper, notes = _paper(recipe), []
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
