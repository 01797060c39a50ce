"""What the registry holds under a name, for choosing between versions and families."""

from dataclasses import dataclass

from pozzolan.api.predict import model_files
from pozzolan.errors import PozzolanError
from pozzolan.evaluation.gates import fails_against_baseline
from pozzolan.evaluation.record import Evaluation
from pozzolan.listener import Quiet
from pozzolan.pipeline.results import Results
from pozzolan.tracking.faults import plain_faults
from pozzolan.tracking.registry import RESULTS, Registry, Version
from pozzolan.tracking.ui import link
from pozzolan.tracking.workspace import Workspace


@dataclass(frozen=True)
class Comparison:
    """`evaluation` is that of `version`, the newest unless another was named.

    `further` has the evaluations of its other targets.
    """

    version: Version
    evaluation: Evaluation
    versions: list[Version]
    link: str
    further: tuple[Evaluation, ...] = ()


def compare(workspace: Workspace, reference: str | None) -> Comparison:
    """With no reference, the model that changed last."""
    registry = Registry(workspace)
    reference = reference or next(iter(registry.names()), None)
    if not reference:
        raise PozzolanError("No model has been registered here yet. Run `pozzolan train FILE`.")
    version = registry.find(reference, "latest")
    with registry.files(version) as folder:
        evaluation, *further = (each.evaluation for each in Results(folder / RESULTS).properties)
    studies = link(workspace, version.run_id, studies_by=f"cv_{evaluation.loss}")
    return Comparison(version, evaluation, registry.versions(version.name), studies, tuple(further))


def reservations(model: str, workspace: Workspace) -> list[str]:
    """Why the model's report says not to rely on it, for each target of which it does."""
    if pulled := Registry(workspace).pulled(model):
        return _reservations(Results(pulled.parents[1]))
    with plain_faults(), model_files(model, workspace, Quiet()) as (folder, _):
        # A family's own model is logged without the results.
        return _reservations(Results(folder / RESULTS)) if (folder / RESULTS).exists() else []


def _reservations(results: Results) -> list[str]:
    tests = [each.evaluation.held_out for each in results.properties]
    return [
        f"Do not rely on it{f' for {each.target.name}' * (len(tests) > 1)}: {failure}."
        for each in tests
        if (failure := fails_against_baseline(each))
    ]
