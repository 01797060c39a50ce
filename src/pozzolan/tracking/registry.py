"""Registered versions: finding them, fetching their files, and moving them between stages."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

from pozzolan.errors import PozzolanError
from pozzolan.tracking.runs import Run
from pozzolan.tracking.scratch import scratch
from pozzolan.tracking.workspace import FORMAT_TAG, FORMAT_VERSION, Workspace

Stage = Literal["Staging", "Production"]
ALIASES: dict[Stage, str] = {"Production": "champion", "Staging": "challenger"}
# Within a version's files: the model itself, and the results that vouch for it.
MODEL = "data/model"
RESULTS = "results"
WAS_PRODUCTION = "was_production"


@dataclass(frozen=True)
class Version:
    name: str
    number: int
    stage: str
    run_id: str
    tags: Mapping[str, str]

    def __str__(self) -> str:
        return f"{self.name} version {self.number}" + (f" ({self.stage})" if self.stage != "None" else "")


class Registry:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._client = workspace.client

    def names(self) -> list[str]:
        """The registered models, the one that changed last first."""
        models = self._client.search_registered_models(max_results=1000, order_by=["timestamp DESC"])
        return [model.name for model in models if model.latest_versions]

    def versions(self, name: str) -> list[Version]:
        """Newest first."""
        found = self._search(name)
        if not found:
            known = ", ".join(self.names()) or "none yet"
            raise PozzolanError(f"There is no model named '{name}'. Registered models: {known}.")
        return found

    def find(self, reference: str, default: Literal["served", "latest"] = "served") -> Version:
        """NAME is the Production version, or else the newest. Also NAME/3, NAME/Staging and NAME@alias."""
        name, mark, which = re.split(r"([/@]|$)", reference.removeprefix("models:/"), maxsplit=1)
        versions = self.versions(name)
        if not mark and default == "served":
            return next((each for each in versions if each.stage == "Production"), versions[0])
        if which.lower() == "latest" or not mark:
            return versions[0]
        number = str(self._client.get_registered_model(name).aliases.get(which)) if mark == "@" else which
        for version in versions:
            if number.lower() in (str(version.number), version.stage.lower()) and number != "None":
                return version
        raise PozzolanError(f"There is no '{reference}'. There are: {', '.join(map(str, versions))}.")

    @contextmanager
    def files(self, reference: Version | str) -> Iterator[Path]:
        """The folder of a version's model, or of the model at any MLflow URI, fetched if it is not local."""
        uri = self._workspace.tracking_uri
        repository = get_artifact_repository(self._location(reference), tracking_uri=uri, registry_uri=uri)
        with ExitStack() as stack:
            if isinstance(repository, LocalArtifactRepository):
                folder = Path(repository.artifact_dir)
            else:
                folder = Path(repository.download_artifacts("", str(stack.enter_context(scratch()))))
            if not (folder / MODEL).exists():
                raise PozzolanError(f"{reference} has no Pozzolan model. Its files may have been deleted.")
            yield folder

    def made_by(self, name: str, run: Run, digest: str) -> Version | None:
        """The version that this run has already made of this very model."""
        ours = (each for each in self._search(name) if each.run_id == run.id)
        return next((each for each in ours if each.tags.get("model_hash") == digest), None)

    def add(self, name: str, run: Run, model_id: str, tags: Mapping[str, str]) -> Version:
        """The model is wholly logged by now, and its version appears with all its tags in one step."""
        try:
            self._client.create_registered_model(name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        source = self._client.get_logged_model(model_id).artifact_location
        tags = {**tags, FORMAT_TAG: str(FORMAT_VERSION)}
        return _version(self._client.create_model_version(name, source, run.id, tags, model_id=model_id))

    def holder(self, name: str, stage: Stage) -> Version | None:
        return next((each for each in self.versions(name) if each.stage == stage), None)

    def move(self, version: Version, stage: Stage, tags: Mapping[str, str]) -> Version:
        """Archives whatever was in that stage. The aliases follow the stages, so both kinds of URI agree.

        Tags go first, so that a kill cannot lose them. Any later move mends aliases that a kill left behind.
        """
        name = version.name
        for key, value in tags.items():
            self._client.set_model_version_tag(name, str(version.number), key, value)
        serving = self.holder(name, "Production")
        if serving and (serving.number == version.number) != (stage == "Production"):  # it is leaving
            self._client.set_model_version_tag(name, str(serving.number), WAS_PRODUCTION, "true")
        self._transition(version, stage)
        # No lock covers other machines. Whoever writes last looks again, so all ends up in agreement.
        for each in ALIASES:
            while self._mend(name, each):
                pass
        return next(each for each in self.versions(name) if each.number == version.number)

    def _mend(self, name: str, stage: Stage) -> bool:
        """Leaves the newest version in the stage, and the alias on it. True if that changed anything."""
        alias, before = ALIASES[stage], self._aliased(name, stage)
        holders = [each for each in self.versions(name) if each.stage == stage]
        for surplus in holders[1:]:
            self._transition(surplus, "Archived")
        wanted = str(holders[0].number) if holders else None
        if wanted == before:
            return len(holders) > 1
        try:
            if wanted:
                self._client.set_registered_model_alias(name, alias, wanted)
            else:
                self._client.delete_registered_model_alias(name, alias)
        except MlflowException:
            if self._aliased(name, stage) == before:  # otherwise a colleague wrote it at the same moment
                raise
        return True

    def _aliased(self, name: str, stage: Stage) -> str | None:
        number = self._client.get_registered_model(name).aliases.get(ALIASES[stage])
        return number and str(number)

    def _transition(self, version: Version, stage: str) -> None:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # stages are deprecated
            self._client.transition_model_version_stage(
                version.name, str(version.number), stage, archive_existing_versions=stage in ALIASES
            )

    def _location(self, reference: Version | str) -> str:
        if isinstance(reference, Version):
            if int(reference.tags.get(FORMAT_TAG, FORMAT_VERSION)) > FORMAT_VERSION:
                raise PozzolanError(f"{reference} was made by a newer Pozzolan. Upgrade to open it.")
            return self._client.get_model_version_download_uri(reference.name, str(reference.number))
        if reference.startswith("models:/m-"):
            return self._client.get_logged_model(reference.removeprefix("models:/")).artifact_location
        return reference

    def _search(self, name: str) -> list[Version]:
        if not re.fullmatch(r"[\w.-]+", name):
            return []
        found = map(_version, self._client.search_model_versions(f"name = '{name}'"))
        return sorted(found, key=lambda version: -version.number)


def _version(stored: ModelVersion) -> Version:
    return Version(
        stored.name, int(stored.version), str(stored.current_stage), str(stored.run_id), stored.tags
    )
