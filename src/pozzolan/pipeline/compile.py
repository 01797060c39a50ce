"""Stage 1: raw files to one table, with its schema, audit and folds."""

import shutil

from pozzolan.data.compiling import Compiled
from pozzolan.data.compiling.inspection import in_brief
from pozzolan.data.compiling.outliers import grubbs_outliers
from pozzolan.data.synthesis import require_sdv
from pozzolan.formats.csv import save_csv
from pozzolan.models.families import choose_families
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import Folds
from pozzolan.scoring.planning import plan_folds
from pozzolan.scoring.splittings import choose_splitting


def compile_stage(job: Job, compiled: Compiled) -> None:
    """Whatever is wrong with the input is found here, before any store is touched."""
    recipe, data = job.recipe, compiled.dataset
    for note in in_brief(compiled.inspection):
        job.listener.note(note)
    classifies = bool(data.schema.target.classes)
    choose_families((*recipe.search.families, *recipe.search.pareto), classifies)
    if recipe.synthesis.rows:
        require_sdv()
    splitting = choose_splitting(data, recipe.validation.protocol)
    plan = plan_folds(data, recipe.seed, recipe.validation, splitting)
    if recipe.validation.drop_outliers and not classifies:
        plan = plan.without(data.y, grubbs_outliers)

    folder = job.results.fresh("compile")
    data.save(folder)
    plan.save(folder / "folds.csv")
    Folds(splitting=splitting.name).save(folder / "folds.json")
    compiled.inspection.save(folder / "audit.json")
    readable = data.to_frame().assign(_mix=data.mixes.astype(str), _origin=data.origins)
    save_csv(readable, folder / "table.csv")
    for position, path in enumerate(compiled.paths):
        # Two folders may each have a file of the same name.
        copy = folder / "raw" / (f"{position + 1}-{path.name}" if len(compiled.paths) > 1 else path.name)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)
