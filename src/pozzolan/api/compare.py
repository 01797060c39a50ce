"""What the registry holds under a name, for choosing between versions and families."""

from dataclasses import dataclass

from pozzolan.errors import PozzolanError
from pozzolan.evaluation.record import Evaluation
from pozzolan.pipeline.results import Results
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
