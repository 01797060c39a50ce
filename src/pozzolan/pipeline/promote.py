"""Moving a version to Production, through the gates."""

from collections.abc import Iterator
from pathlib import Path

from pozzolan.errors import PozzolanError
from pozzolan.evaluation.latest import fails_on_its_own
from pozzolan.evaluation.targets import same_target
from pozzolan.pipeline.head_to_head import fails_against_champion
from pozzolan.pipeline.results import Results
from pozzolan.scoring.splittings import SPLITTINGS
from pozzolan.tracking.moves import WAS_PRODUCTION, move
from pozzolan.tracking.registry import MODEL, RESULTS, Registry, Stage, Version
from pozzolan.tracking.workspace import Workspace


class GatesFailed(PozzolanError):
    """A version fails a gate on accuracy, which can be passed by force."""


def promote(
    workspace: Workspace,
    name: str,
    number: int | None = None,
    stage: Stage = "Production",
    force: bool = False,
    automatic: bool = False,
) -> Version:
    """Moves a version, by default the newest, to a stage.

    `force` passes the gates on accuracy, and is recorded on the version. An `automatic` promotion is one
    that a recipe asks for. Nobody has looked at that version, so it must be no worse than Production's.
    """
    registry = Registry(workspace)
    with workspace.lock("registry"):
        version = registry.find(name, "latest") if number is None else registry.find(f"{name}/{number}")
        if version.is_experiment and name == version.name and number is None:
            raise PozzolanError(
                f"The newest version, {version.number}, is from a DVC experiment. "
                f"Say which to promote, as in `pozzolan promote {name}/{version.number}`."
            )
        if stage == "Staging":
            return move(registry, version, stage, {})
        if not (splitting := SPLITTINGS.get(version.tags.get("protocol", ""))) or splitting.is_leaky:
            raise PozzolanError(
                f"{version} fails the protocol gate: it was not scored on unseen mixes, so its error on a "
                "new mix is unknown. Train it again with the default validation."
            )
        failures = _failed_gates(registry, version, automatic)
        if failures and not force:
            by_hand = f"To promote it all the same, run `pozzolan promote {version.name}/{version.number}`."
            advice = by_hand if automatic else "--force overrides this."
            raise GatesFailed(f"{version} is not promoted: {'; and '.join(failures)}. {advice}")
        moved = move(registry, version, stage, {"forced_past": "; ".join(failures)} if failures else {})
        if moved.stage != stage:
            raise PozzolanError(f"{moved} is not promoted: someone promoted another at the same moment.")
        return moved


def _failed_gates(registry: Registry, version: Version, automatic: bool) -> list[str]:
    if version.stage == "Production":
        return []
    if WAS_PRODUCTION in version.tags:  # going back needs no gate, but must be someone's decision
        return ["it was taken out of Production before"] if automatic else []
    rival = registry.holder(version.name, "Production")
    with registry.files(version) as folder:
        new = Results(folder / RESULTS).properties
        checked: list[tuple[Results | None, str | None]]
        checked = [(each, fails_on_its_own(each.evaluation)) for each in new]
        if rival:
            with registry.files(rival) as theirs:
                checked += _against_production(new, theirs, automatic)
        failures = [
            f"for {each.data.schema.target.name!r}, {failure}" if each and new[1:] else failure
            for each, failure in checked
            if failure
        ]
    if registry.holder(version.name, "Production") != rival:  # a colleague promoted one meanwhile
        return _failed_gates(registry, version, automatic)
    return failures


def _against_production(
    new: list[Results], folder: Path, strict: bool
) -> Iterator[tuple[Results | None, str | None]]:
    """For each property that Production predicts, the new version's results and why they fail, if they do."""
    production = Results(folder / RESULTS).properties
    yield new[0], fails_against_champion(new[0], production[0], folder / MODEL, strict)
    for theirs in production[1:]:
        if ours := next((each for each in new[1:] if same_target(each.data, theirs.data)), None):
            yield ours, fails_against_champion(ours, theirs, folder / MODEL, strict)
        else:
            yield (
                None,
                f"it does not predict {theirs.data.schema.target.name!r}, as Production's version does",
            )
