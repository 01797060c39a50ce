"""Stage 1: raw files to one table, with its schema, audit and folds."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pozzolan.data.compiling import Compiled
from pozzolan.data.folds import plan_folds
from pozzolan.data.inspection import Inspection
from pozzolan.data.outliers import grubbs_outliers
from pozzolan.data.synthesis import require_sdv
from pozzolan.data.writing import save_csv
from pozzolan.learn.families import choose_families
from pozzolan.stages.job import Job


def compile_stage(job: Job, compiled: Compiled) -> None:
    """Whatever is wrong with the input is found here, before any store is touched."""
    recipe, data = job.recipe, compiled.dataset
    for note in _understood(compiled.inspection):
        job.listener.note(note)
    classifies = bool(data.schema.target.classes)
    choose_families((*recipe.search.families, *recipe.search.pareto), classifies)
    if recipe.synthesis.rows:
        require_sdv()
    if recipe.validation.protocol == "random_rows":
        data = replace(data, mixes=np.random.default_rng(recipe.seed).permutation(len(data)))
    plan = plan_folds(data, recipe.seed, recipe.validation.all_folds)
    if recipe.validation.drop_outliers and not classifies:
        plan = plan.without(data.y, grubbs_outliers)

    folder = job.results.fresh("compile")
    data.save(folder)
    plan.save(folder / "folds.csv")
    compiled.inspection.save(folder / "audit.json")
    readable = data.to_frame().assign(_mix=data.mixes.astype(str), _origin=data.origins)
    save_csv(readable, folder / "table.csv")
    for position, path in enumerate(compiled.paths):
        # Two folders may each have a file of the same name.
        copy = folder / "raw" / (f"{position + 1}-{path.name}" if len(compiled.paths) > 1 else path.name)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)


def _understood(inspection: Inspection) -> Iterator[str]:
    yield from inspection.notes
    target = inspection.target
    kind = f"classes {', '.join(target.classes)}" if target.classes else target.unit or "no known unit"
    yield f"{inspection.rows:,} rows of {inspection.mixes:,} mixes. Target: {target.name} [{kind}]."
    inputs = (f"{each.name} [{each.role}]" if each.role else each.name for each in inspection.inputs)
    yield f"Inputs: {', '.join(inputs)}."
    for ignored in inspection.ignored:
        yield f"Not an input: {ignored}"
    findings = inspection.findings
    yield from (str(each) for each in findings if each.excluded or not each.rows)
    if kept := dict.fromkeys(each.kind for each in findings if each.rows and not each.excluded):
        yield f"The audit flags some rows but keeps them ({', '.join(kept)}). `pozzolan inspect` lists them."
