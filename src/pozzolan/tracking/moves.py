"""Moving a version between stages, with an alias that follows each stage."""

import warnings
from collections.abc import Mapping

from mlflow.exceptions import MlflowException

from pozzolan.tracking.registry import Registry, Stage, Version

ALIASES: dict[Stage, str] = {"Production": "champion", "Staging": "challenger"}
WAS_PRODUCTION = "was_production"


def move(registry: Registry, version: Version, stage: Stage, tags: Mapping[str, str]) -> Version:
    """Archives whatever was in that stage. The aliases follow the stages, so both kinds of URI agree.

    Tags go first, so that a kill cannot lose them. Any later move mends aliases that a kill left behind.
    """
    name = version.name
    for key, value in tags.items():
        registry.client.set_model_version_tag(name, str(version.number), key, value)
    serving = registry.holder(name, "Production")
    if serving and (serving.number == version.number) != (stage == "Production"):  # it is leaving
        registry.client.set_model_version_tag(name, str(serving.number), WAS_PRODUCTION, "true")
    _transition(registry, version, stage)
    # No lock covers other machines. Whoever writes last looks again, so all ends up in agreement.
    for each in ALIASES:
        while _mend(registry, name, each):
            pass
    return next(each for each in registry.versions(name) if each.number == version.number)


def _mend(registry: Registry, name: str, stage: Stage) -> bool:
    """Leaves the newest version in the stage, and the alias on it. True if that changed anything."""
    alias, before = ALIASES[stage], _aliased(registry, name, stage)
    holders = [each for each in registry.versions(name) if each.stage == stage]
    for surplus in holders[1:]:
        _transition(registry, surplus, "Archived")
    wanted = str(holders[0].number) if holders else None
    if wanted == before:
        return len(holders) > 1
    try:
        if wanted:
            registry.client.set_registered_model_alias(name, alias, wanted)
        else:
            registry.client.delete_registered_model_alias(name, alias)
    except MlflowException:
        if _aliased(registry, name, stage) == before:  # otherwise a colleague wrote it at the same moment
            raise
    return True


def _aliased(registry: Registry, name: str, stage: Stage) -> str | None:
    number = registry.client.get_registered_model(name).aliases.get(ALIASES[stage])
    return number and str(number)


def _transition(registry: Registry, version: Version, stage: str) -> None:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # stages are deprecated
        registry.client.transition_model_version_stage(
            version.name, str(version.number), stage, archive_existing_versions=stage in ALIASES
        )
