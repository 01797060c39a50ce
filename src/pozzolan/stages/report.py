"""Stage 7: the report of a registered version, made from the files that the version holds."""

import shutil
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from pozzolan.assess.evaluation import StricterTest, stricter_test
from pozzolan.assess.strictness import new_base_splits, random_row_splits
from pozzolan.data.mixes import find_mixes
from pozzolan.errors import PozzolanError
from pozzolan.learn.families import FAMILIES
from pozzolan.learn.member import Member
from pozzolan.learn.model import Model
from pozzolan.learn.storage import load_model
from pozzolan.present.report.evidence import Evidence
from pozzolan.present.report.page import FILES, PAGE, write_report
from pozzolan.search.expansions import ALL_ROWS
from pozzolan.search.fitting import Fitter, predictor
from pozzolan.search.problem import Problem
from pozzolan.search.workers import LocalWorkers, Workers
from pozzolan.stages.listener import Listener
from pozzolan.stages.prediction import model_files
from pozzolan.stages.results import WINNER, Results
from pozzolan.tracking.registry import MODEL, RESULTS, Registry
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace

JOBS = 2  # enough to finish the refits while the figures are drawn
CITED = ("pozzolan", "scikit-learn", "xgboost", "xgboost-cpu", "optuna", "mlflow")


def report(reference: str, workspace: Workspace, folder: Path | None, listener: Listener) -> Path:
    """Writes the page, whose path is returned, and its files into `folder` or reports/NAME, and logs them."""
    version = Registry(workspace).find(reference)
    folder = folder or workspace.root / "reports" / version.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PozzolanError(
            f"The report needs a folder, and {folder} cannot be one: {error.strerror}."
        ) from None
    with (
        closing(LocalWorkers(JOBS)) as workers,
        model_files(f"{version.name}/{version.number}", workspace, listener) as files,
        scratch() as draft,
    ):
        title = f"{version.name}, version {version.number}"
        evidence = gather(title, Results(files / RESULTS), load_model(files / MODEL), workers)
        write_report(evidence, draft, lambda done: listener.progress("Drawing the report", done))
        # An earlier version's figure must not pass for this one's. The rest of the folder may be the user's.
        shutil.rmtree(folder / FILES, ignore_errors=True)
        shutil.copytree(draft / FILES, folder / FILES, dirs_exist_ok=True)
        shutil.copyfile(draft / PAGE, folder / PAGE)
        Run.open(workspace, version.run_id).log_files(draft, f"report/version-{version.number}")
    return folder / PAGE


def gather(title: str, results: Results, model: Model, workers: Workers) -> Evidence:
    """Starts the fits that only a report needs, in the order that it needs them."""
    provenance, synthesis = results.provenance, results.synthesis
    recipe = provenance.recipe
    problem = Problem(results.data, results.plan, recipe.search.engineered, recipe.seed)
    fitters = [Fitter(problem, workers, selection) for selection in results.tuning.selections]
    if recipe.stand_in:
        title += f", on the stand-in {recipe.stand_in} and not the paper's own table"
    hashes = {f"SHA-256 of {name}": digest for name, digest in provenance.files.items()}
    return Evidence(
        title=title,
        recipe=recipe,
        model=model,
        data=results.data,
        inspection=results.inspection,
        tuning=results.tuning,
        evaluation=results.evaluation,
        explanations=results.explanations.by_name[WINNER],
        quality=synthesis.quality,
        synthetic=results.synthetic(ALL_ROWS) if synthesis.quality else None,
        rejected=synthesis.rejected.get(ALL_ROWS, 0),
        libraries={name: provenance.libraries[name] for name in CITED if name in provenance.libraries},
        identifiers={"Data hash": provenance.data_hash, **hashes, "Git commit": provenance.git_commit},
        by_family=_families(fitters, [entry.family for entry in results.evaluation.leaderboard]),
        refitted=_levels(fitters[-1], recipe.validation.protocol),
        trees=_trees(fitters[-1]),
    )


def _families(fitters: list[Fitter], names: list[str]) -> Callable[[], dict[str, np.ndarray]]:
    """A version keeps each family's test scores but not its predictions, so those fits are repeated."""
    data = fitters[0].problem.data
    if data.schema.target.classes:
        return dict
    tested = [fitter for fitter in fitters if len(fitter.partition.test)]
    pending = [(each, each.members(each.selection.candidates, each.partition.train)) for each in tested]

    def predict(name: str) -> np.ndarray:
        parts = (
            predictor(members(), each.selection.weights(name))(data.X[each.partition.test])
            for each, members in pending
        )
        return np.concatenate(list(parts))

    return lambda: {name: predict(name) for name in names}


def _levels(fitter: Fitter, protocol: str) -> Callable[[], dict[str, StricterTest]]:
    data, seed = fitter.problem.data, fitter.problem.seed
    if protocol == "random_rows":  # whose table has each row as a mix of its own
        levels = {"new_base": new_base_splits(replace(data, mixes=find_mixes(data.schema, data.X)), seed)}
    else:
        levels = {"random_rows": random_row_splits(data, seed), "new_base": new_base_splits(data, seed)}
    pending = {name: fitter.residuals(splits) for name, splits in levels.items() if splits}
    return lambda: {name: stricter_test(wait()) for name, wait in pending.items()}


def _trees(fitter: Fitter) -> Callable[[], dict[str, Member]]:
    """On plain columns: the winner's trees split on ratios, and learn only what a trend leaves."""
    selection = fitter.selection
    names = [name for name, each in selection.candidates.items() if FAMILIES[each.family].sizes]
    best = sorted(names, key=lambda name: next(iter(selection.cv[name].values())))[:1]
    plain = replace(fitter, problem=replace(fitter.problem, engineered=False))
    return plain.members(best, plain.problem.plan.usable)
