"""A whole training in this process, which saves starting any other."""

from pozzolan.api.train import run_stages
from pozzolan.data.compiling import compile_tables
from pozzolan.data.reading import from_frame
from pozzolan.recipe import build_recipe
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.local import InlineWorker
from tests.faults.kills import TABLE, Quiet


def train(folder, table=TABLE, listener=None, **sections):
    small = {"search": {"families": ["linear"], "trials": 2}, "explain": {"rows": 5}}
    recipe = build_recipe({"name": "m", "data": {"files": []}, **small}, sections)
    compiled = compile_tables([from_frame(table)], recipe.data)
    return run_stages(recipe, compiled, Workspace(folder), InlineWorker(), listener or Quiet())
