"""Stage 1: raw files to one table, with its schema, audit and folds."""

import shutil
from collections.abc import Iterator

from pozzolan.data.catalogue import locate_file
from pozzolan.data.compiling import Compiled
from pozzolan.data.compiling.inspection import in_brief
from pozzolan.data.compiling.labels import labels_by_header
from pozzolan.data.compiling.outliers import grubbs_outliers
from pozzolan.data.dataset import Dataset
from pozzolan.data.mixes import MIN_MIXES
from pozzolan.data.synthesis import require_sdv
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.other_tables import Borrowed, read_other_tables
from pozzolan.formats.csv import save_csv
from pozzolan.models.families import choose_families
from pozzolan.pipeline.job import Job
from pozzolan.pipeline.results import BORROWED, Folds, Formulas, Results
from pozzolan.recipe import Recipe
from pozzolan.recipe.sections import Validation
from pozzolan.scoring.folds import Plan
from pozzolan.scoring.planning import plan_folds
from pozzolan.scoring.shared_folds import share_folds
from pozzolan.scoring.splittings import choose_splitting
from pozzolan.search.few_mixes import MIXES_FOR_A_SEARCH, other_families, skips_search
from pozzolan.wording import listed


def compile_stage(job: Job, compiled: Compiled) -> None:
    """Whatever is wrong with the input is found here, before any store is touched."""
    recipe, properties = job.recipe, (compiled, *compiled.further)
    for note in in_brief(compiled.inspection):
        job.listener.note(note)
    if recipe.synthesis.rows:
        require_sdv()
    labels_by_header(compiled.dataset.schema, recipe.report.labels)
    datasets = [each.dataset for each in properties]
    alone = [_plan(data, recipe, is_named=len(datasets) > 1) for data in datasets]
    plans = share_folds(datasets, alone, recipe.seed, recipe.validation)
    others = read_other_tables(datasets, recipe.data.borrow)
    for number, (each, plan, borrowed) in enumerate(zip(properties, plans, others, strict=True), 1):
        _save(job, Results(job.results.folder, number), each, plan, borrowed)

    folder = job.results.of("compile")
    paths = (*compiled.paths, *map(locate_file, recipe.data.borrow))
    for position, path in enumerate(paths):
        # Two folders may each have a file of the same name.
        copy = folder / "raw" / (f"{position + 1}-{path.name}" if len(paths) > 1 else path.name)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)


def _plan(data: Dataset, recipe: Recipe, is_named: bool) -> Plan:
    """One target's folds, after checking that its families suit it. `is_named` puts its name in any error."""
    try:
        choose_families((*recipe.search.families, *recipe.search.pareto), bool(data.schema.target.classes))
        splitting = choose_splitting(data, recipe.validation.protocol)
        return plan_folds(data, recipe.seed, recipe.validation, splitting)
    except PozzolanError as error:
        raise PozzolanError(f"{data.schema.target.name}: " * is_named + str(error)) from None


def _save(job: Job, results: Results, compiled: Compiled, plan: Plan, others: Borrowed) -> None:
    recipe, data = job.recipe, compiled.dataset
    if recipe.validation.drop_outliers and not data.schema.target.classes:
        plan = plan.without(data.y, grubbs_outliers)
    borrowed, notes = others
    for note in (*notes, *_about_few_mixes(data, plan, recipe)):
        job.listener.note(f"{data.schema.target.name}: " * (results.number > 1) + note)

    folder = results.fresh("compile")
    data.save(folder)
    if borrowed:
        borrowed.save(folder / BORROWED)
    if compiled.formulas:
        Formulas(by_header=compiled.formulas).save(folder / "formulas.json")
    plan.save(folder / "folds.csv")
    Folds(splitting=plan.splitting.name).save(folder / "folds.json")
    compiled.inspection.save(folder / "audit.json")
    readable = data.to_frame().assign(_mix=data.mixes.astype(str), _origin=data.origins)
    save_csv(readable, folder / "table.csv")


def _about_few_mixes(data: Dataset, plan: Plan, recipe: Recipe) -> Iterator[str]:
    """Says what a small table does to the search, and which of the user's settings it overrides."""
    if not skips_search(data, plan.splitting, recipe.search):
        return
    yield f"With under {MIXES_FOR_A_SEARCH} mixes, the model starts from general knowledge and is not tuned."
    validation, default = recipe.validation, Validation()
    asked = {
        "--families": other_families(recipe.search),
        "--folds": validation.folds != default.folds,
        "--test-size": validation.test_size,
        "--repeats": validation.repeats != default.repeats,
        "--synthetic": recipe.synthesis.rows,
    }
    if data.mix_count < MIN_MIXES and (unused := [option for option, given in asked.items() if given]):
        yield f"Each mix is held out in turn. It takes {MIN_MIXES} mixes to use {listed(unused)}."
