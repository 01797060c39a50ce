"""Stage 7: the report of a registered version, made from the files that the version holds."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path

from pozzolan.errors import PozzolanError
from pozzolan.evaluation.expansions import ALL_ROWS
from pozzolan.evaluation.fitting import Fitter
from pozzolan.evaluation.laws import Formula, fit_laws
from pozzolan.evaluation.refits import further_levels, plain_trees, predict_by_family
from pozzolan.listener import Listener
from pozzolan.models.families import FAMILIES
from pozzolan.models.model import Model
from pozzolan.models.storage import load_model
from pozzolan.outputs import check_output, write_folder
from pozzolan.pipeline.results import WINNER, Results
from pozzolan.report.evidence import Evidence
from pozzolan.report.labelling import labelled
from pozzolan.report.page import FILES, PAGE, write_report
from pozzolan.report.summary import summary
from pozzolan.tracking.registry import MODEL, RESULTS, Registry, Version
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import Workspace
from pozzolan.workers.local import LocalWorkers, Workers

JOBS = 2  # enough to finish the refits while the figures are drawn


def report(
    reference: str,
    workspace: Workspace,
    folder: Path | None,
    listener: Listener,
    force: bool = False,
    labels: Mapping[str, str] | None = None,
) -> Path:
    """Writes the page, whose path is returned, and its files into `folder` or reports/NAME, and logs them.

    `labels` take the place of those in the recipe that the version was trained with.
    """
    registry = Registry(workspace)
    version = registry.find(reference)
    listener.note(f"Using {version}.")
    folder = folder or workspace.root / "reports" / version.name
    if folder.is_file():
        raise PozzolanError(f"The report needs a folder, and {folder} is a file.")
    check_output(folder / PAGE, force)
    with closing(LocalWorkers(JOBS)) as workers, registry.files(version) as files, scratch() as draft:
        evidence = _evidence(version, files, workers, labels)
        write_report(evidence, draft, partial(listener.progress, "Drawing the report"), _in(workers))
        write_folder(draft, folder, stale=f"{FILES}/**/*", force=force)
        Run.open(workspace, version.run_id).log_files(draft, _logged_under(version))
    return folder / PAGE


def opening(version: Version, workspace: Workspace) -> dict[str, list[str]]:
    """The questions and answers that the version's report opens with."""
    with closing(LocalWorkers(JOBS)) as workers, Registry(workspace).files(version) as files:
        return summary(_evidence(version, files, workers))


def fetch_report(version: Version, workspace: Workspace, folder: Path) -> Path | None:
    """Copies the report that was last logged for the version, if any, and gives the path of its page."""
    run, under = Run.open(workspace, version.run_id), _logged_under(version)
    return run.fetch_files(under, folder) / PAGE if run.client.list_artifacts(run.id, under) else None


def _logged_under(version: Version) -> str:
    return f"report/version-{version.number}"


def _evidence(
    version: Version, files: Path, workers: Workers, labels: Mapping[str, str] | None = None
) -> list[Evidence]:
    title = f"{version.name}, version {version.number}"
    results, models = Results(files / RESULTS), load_model(files / MODEL).properties
    labels = results.provenance.recipe.report.labels if labels is None else labels
    return [
        labelled(gather(title, each, model, workers), labels)
        for each, model in zip(results.properties, models, strict=True)
    ]


def _in(workers: Workers) -> Callable[..., Future]:
    """Lets workers call any function. Their tasks also get a search's problem, which these do not need."""
    return lambda function, *arguments: workers.submit(lambda _, given: function(*given), None, arguments)


def gather(title: str, results: Results, model: Model, workers: Workers) -> Evidence:
    """Starts the fits that only a report needs, in the order that it needs them."""
    provenance, synthesis = results.provenance, results.synthesis
    recipe = provenance.recipe
    problem = results.problem(recipe)
    fitters = [Fitter(problem, workers, selection) for selection in results.tuning.selections]
    if recipe.stand_in:
        title += f", on the stand-in {recipe.stand_in} and not the paper's own table"
    hashes = {f"SHA-256 of {name}": digest for name, digest in provenance.files.items()}
    tested = results.evaluation.held_out.rows
    given = {header: Formula(values[tested]) for header, values in results.formulas.by_header.items()}
    tuned = (FAMILIES[each.family] for each in results.tuning.served.candidates.values())
    cited = ("pozzolan", *(name for family in tuned for name in family.library.packages), "optuna", "mlflow")
    return Evidence(
        title=title,
        recipe=recipe,
        model=model,
        data=results.data,
        plan=results.plan,
        inspection=results.inspection,
        tuning=results.tuning,
        evaluation=results.evaluation,
        explanations=results.explanations.by_name[WINNER],
        quality=synthesis.quality,
        synthetic=results.synthetic(ALL_ROWS) if synthesis.quality else None,
        rejected=synthesis.rejected.get(ALL_ROWS, 0),
        libraries={name: provenance.libraries[name] for name in cited if name in provenance.libraries},
        identifiers={"Data hash": provenance.data_hash, **hashes, "Git commit": provenance.git_commit},
        by_family=predict_by_family(fitters, [entry.family for entry in results.evaluation.leaderboard]),
        refitted=further_levels(fitters[-1], {recipe.validation.protocol, *results.evaluation.stricter}),
        trees=plain_trees(fitters[-1]),
        formulas=fit_laws(results.data, results.plan) | given,
    )
