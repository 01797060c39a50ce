"""Moving a version to Production, through the gates."""

from pozzolan.assess.evaluation import Evaluation
from pozzolan.assess.gates import fails_against_baseline, fails_against_production
from pozzolan.assess.held_out import HeldOut
from pozzolan.errors import PozzolanError
from pozzolan.tracking.moves import WAS_PRODUCTION, move
from pozzolan.tracking.registry import RESULTS, Registry, Stage, Version
from pozzolan.tracking.workspace import Workspace


def promote(
    workspace: Workspace,
    name: str,
    number: int | None = None,
    stage: Stage = "Production",
    force: bool = False,
) -> Version:
    """By default the newest version. `force` passes the gates on accuracy, and is recorded on the version."""
    registry = Registry(workspace)
    with workspace.lock("registry"):
        version = registry.find(name, "latest") if number is None else registry.find(f"{name}/{number}")
        if stage == "Staging":
            return move(registry, version, stage, {})
        if version.tags.get("protocol") != "unseen_mix":
            raise PozzolanError(
                f"{version} fails the protocol gate: it was not scored on unseen mixes, so its error on a "
                "new mix is unknown. Train it again with the default validation."
            )
        failures = _failed_gates(registry, version)
        if failures and not force:
            raise PozzolanError(
                f"{version} is not promoted: {'; and '.join(failures)}. --force overrides this."
            )
        moved = move(registry, version, stage, {"forced_past": "; ".join(failures)} if failures else {})
        if moved.stage != stage:
            raise PozzolanError(f"{moved} is not promoted: someone promoted another at the same moment.")
        return moved


def _failed_gates(registry: Registry, version: Version) -> list[str]:
    if version.stage == "Production" or WAS_PRODUCTION in version.tags:
        return []
    new, rival = _held_out(registry, version), registry.holder(version.name, "Production")
    failures = [fails_against_baseline(new)]
    if rival:
        failures.append(fails_against_production(new, _held_out(registry, rival)))
    if registry.holder(version.name, "Production") != rival:  # a colleague promoted one meanwhile
        return _failed_gates(registry, version)
    return [failure for failure in failures if failure]


def _held_out(registry: Registry, version: Version) -> HeldOut:
    with registry.files(version) as folder:
        return Evaluation.load(folder / RESULTS / "evaluate" / "evaluation.json").held_out
