"""Every stage in turn, from a user's data to a registered version."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pozzolan.api.inspect import Data, file_names, read_data
from pozzolan.data.columns.doubts import Doubt
from pozzolan.data.compiling import Compiled
from pozzolan.data.reading import from_frame
from pozzolan.evaluation.record import Evaluation
from pozzolan.listener import Listener
from pozzolan.pipeline.compile import compile_stage
from pozzolan.pipeline.job import Job, open_workers
from pozzolan.pipeline.results import Results
from pozzolan.pipeline.stages import train_and_register
from pozzolan.recipe import Recipe
from pozzolan.recipe.sections import Sampler
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.local import Workers


@dataclass(frozen=True)
class Trained:
    """`seconds` is the time spent searching and fitting, which is what a budget covers.

    `doubts` are what the table left open, each with the option that settles it. With several targets, all
    this is of the first, and `further` has the evaluation of each of the others, by its name.
    """

    name: str
    version: int
    stage: str
    family: str
    test: dict[str, float]
    resumed_trials: int
    seconds: float
    protocol: str
    evaluation: Evaluation = field(repr=False)
    doubts: tuple[Doubt, ...] = ()
    further: dict[str, Evaluation] = field(default_factory=dict, repr=False)


def train(
    data: Data,
    *,
    borrow: Data | None = None,
    name: str | None = None,
    budget: float | None = None,
    trials: int | None = None,
    families: Sequence[str] | None = None,
    sampler: Sampler | None = None,
    synthetic: int | None = None,
    synthetic_labels: str | None = None,
    folds: int | None = None,
    test_size: float | None = None,
    repeats: int | None = None,
    all_folds: bool | None = None,
    confidence_level: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    workspace: str | os.PathLike = ".",
    listener: Listener | None = None,
    **decisions: Any,
) -> Trained:
    """Tunes, tests, explains and registers a model of `data`: files, a recipe's file or a DataFrame.

    `borrow` is other files or a DataFrame, whose rows train and never test.
    `decisions` are keys of a recipe's `data` section, such as `target`, `ignore` and `source`.
    `target` may be a list, and the one version then predicts each.
    `folds` are the inner folds, and `test_size` is the share of mixes held out, in each of `repeats` splits.
    `scheduler` is the address of a Dask cluster that does the fitting, in place of local `jobs`.
    """
    options = {
        "name": name,
        "seed": seed,
        "data": decisions,
        "search": {"budget": budget, "trials": trials, "families": families, "sampler": sampler},
        "synthesis": {"rows": synthetic, "labels": synthetic_labels},
        "validation": {"folds": folds, "test_size": test_size, "repeats": repeats, "all_folds": all_folds},
        "intervals": {"confidence_level": confidence_level},
    }
    recipe, compiled = read_data(data, options)
    with plain_faults(), closing(open_workers(jobs, scheduler)) as workers, scratch() as folder:
        if isinstance(data, pd.DataFrame):
            compiled = replace(compiled, paths=(_keep_frame(data, folder / "table.parquet"),))
        if isinstance(borrow, pd.DataFrame):
            borrow = _keep_frame(borrow, folder / "borrowed.parquet")
        if borrow is not None:
            recipe = recipe.replace(data=recipe.data.replace(borrow=tuple(file_names(borrow))))
        trained = run_stages(recipe, compiled, Workspace(workspace), workers, listener or Listener())
    if not listener:  # a caller with a listener shows them its own way
        for doubt in trained.doubts:
            Listener().note(f"Doubt: {doubt}")
    return trained


def run_stages(
    recipe: Recipe, compiled: Compiled, workspace: Workspace, workers: Workers, listener: Listener
) -> Trained:
    with scratch() as folder:
        results = Results(folder)
        job = Job(recipe, workspace, results, workers, listener)
        compile_stage(job, compiled)
        version = train_and_register(job)
        evaluation, properties = results.evaluation, results.properties
        return Trained(
            name=recipe.name,
            version=version.number,
            stage=version.stage,
            family=evaluation.winner,
            test=evaluation.test,
            resumed_trials=sum(each.tuning.resumed for each in properties),
            seconds=sum(each.tuning.seconds + each.evaluation.seconds for each in properties),
            protocol=evaluation.tested_on or recipe.validation.protocol,
            evaluation=evaluation,
            doubts=compiled.inspection.doubts,
            further={each.data.schema.target.name: each.evaluation for each in properties[1:]},
        )


def _keep_frame(frame: pd.DataFrame, path: Path) -> Path:
    """A DataFrame as a raw file that is read the same way. Parquet takes only one type in a column."""
    table = from_frame(frame)
    cells = table.cells().infer_objects()
    worded = [name for name in cells if cells[name].dtype != float]
    cells.assign(**{name: table.text[name] for name in worded}).to_parquet(path, index=False)
    return path
