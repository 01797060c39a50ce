"""One of the papers, from its name to its table."""

import os
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from pozzolan.api.init import template
from pozzolan.data.compiling import compile_files
from pozzolan.errors import PozzolanError
from pozzolan.listener import Listener
from pozzolan.pipeline.compile import compile_stage
from pozzolan.pipeline.job import Job, open_workers
from pozzolan.pipeline.reproduce import Reproduction, check_recipe, paper_of, reproduce_stage
from pozzolan.pipeline.results import Results
from pozzolan.pipeline.stages import run_until
from pozzolan.recipe import Recipe, read_recipe
from pozzolan.settings import given, read_yaml
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace
from pozzolan.wording import either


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
    recipe = _read(_find(name), given({**decisions, "files": data and [os.fspath(data)]}), seeds, trials)
    if data and not paper_of(recipe).columns:
        raise PozzolanError(f"{recipe.name} runs on a public table, so it takes no --data.")
    compiled = compile_files(recipe.data, Path())
    check_recipe(recipe, compiled.dataset)
    with plain_faults(), closing(open_workers(jobs)) as workers, scratch() as folder:
        job = Job(recipe, Workspace(), Results(folder), workers, listener or Listener())
        compile_stage(job, compiled)
        with job.turn():
            run_until(job, "evaluate")
            return reproduce_stage(job)


def _find(name: str) -> Path:
    """The workspace's own recipe comes before the one that ships."""
    folders = (template() / "pipelines", Path("pipelines"))
    recipes = {path.stem: path for folder in folders for path in folder.glob("*.yaml")}
    if name not in recipes:
        papers = sorted(stem for stem, path in recipes.items() if "paper" in read_yaml(path))
        raise PozzolanError(f"There is no paper {name!r}. Choose {either(papers)}.")
    return recipes[name]


def _read(path: Path, data: Mapping[str, Any], seeds: int | None, trials: int | None) -> Recipe:
    defaults = Path("params.yaml")
    paper = paper_of(read_recipe(path, defaults)).model_dump()
    overrides = {"data": data, "paper": paper | given({"seeds": seeds})}
    if trials is not None:
        overrides["search"] = {"trials": trials}
        for search in filter(None, (model["search"] for model in paper["models"].values())):
            search["trials"] = trials
    return read_recipe(path, defaults, overrides)
