"""The stage that always runs: it shows DVC the things that DVC cannot see for itself."""

import os
from pathlib import Path

from pozzolan.data.catalogue import TABLES, fetch, locate_file
from pozzolan.recipe import Recipe, read_recipe
from pozzolan.search.source import source_digest
from pozzolan.settings import read_yaml
from pozzolan.tracking.workspace import FORMAT_VERSION, Workspace

STARTER = "hpc"
PARAMS = Path("params.yaml")
MARKERS = Path("results", ".seen")


def listed_recipe(name: str) -> Recipe:
    return read_recipe(Path("pipelines", f"{name}.yaml"), PARAMS)


def pipeline_workspace() -> Workspace:
    """`dvc exp run --temp` works in a copy, while DVC_ROOT still names the folder with the stores."""
    return Workspace(os.environ.get("DVC_ROOT", "."))


def dvc_experiment() -> str | None:
    """The name of the experiment, under `dvc exp run`. DVC sets it for queued and temporary runs too."""
    return os.environ.get("DVC_EXP_NAME") or None


def prepare() -> None:
    """Puts missing public tables in data/, and writes small files that change when a stage must rerun."""
    recipes = {name: listed_recipe(name) for name in read_yaml(PARAMS).get("recipes", ())}
    data = Path("data")
    if not (data / TABLES[STARTER].file).exists():
        fetch(STARTER, data)
    for recipe in recipes.values():
        outside = [recipe.paper.outside.file] if recipe.paper and recipe.paper.outside else []
        for file in (*recipe.data.files, *recipe.data.borrow, *outside):
            locate_file(file)
    workspace = pipeline_workspace()
    workspace.create()
    # Every workspace's dvc.yaml makes the search depend on `store`. Stored trials hold for one scoring code.
    code = source_digest()
    markers: dict[str, object] = {"starter": STARTER, "format": FORMAT_VERSION, "store": code}
    # DVC can watch a recipe only as a whole file. Through these, a stage sees just the sections it reads.
    for name, recipe in recipes.items():
        sections = recipe.model_dump(mode="json")
        sections["validation"] |= {"code": code}  # that code also compiles the table and deals its folds
        # A model is registered again in another store, as in a clone, and after an experiment left it aside.
        sections["registry"] |= {"store": workspace.identity, "experiment": bool(dvc_experiment())}
        markers |= {f"recipes/{name}/{key}": value for key, value in sections.items()}
    for name, value in markers.items():
        (MARKERS / name).parent.mkdir(parents=True, exist_ok=True)
        (MARKERS / name).write_text(f"{value}\n", encoding="utf-8", newline="\n")
