"""Registered versions: adding them, finding them and fetching their files."""

import re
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
# Within a version's files: the model itself, and the results that vouch for it.
MODEL = "data/model"
RESULTS = "results"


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
        self.client = workspace.client

    def names(self) -> list[str]:
        """The registered models, the one that changed last first."""
        models = self.client.search_registered_models(max_results=1000, order_by=["timestamp DESC"])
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
        number = str(self.client.get_registered_model(name).aliases.get(which)) if mark == "@" else which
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
            self.client.create_registered_model(name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        source = self.client.get_logged_model(model_id).artifact_location
        tags = {**tags, FORMAT_TAG: str(FORMAT_VERSION)}
        return _version(self.client.create_model_version(name, source, run.id, tags, model_id=model_id))

    def holder(self, name: str, stage: Stage) -> Version | None:
        return next((each for each in self.versions(name) if each.stage == stage), None)

    def _location(self, reference: Version | str) -> str:
        if isinstance(reference, Version):
            if int(reference.tags.get(FORMAT_TAG, FORMAT_VERSION)) > FORMAT_VERSION:
                raise PozzolanError(f"{reference} was made by a newer Pozzolan. Upgrade to open it.")
            return self.client.get_model_version_download_uri(reference.name, str(reference.number))
        if reference.startswith("models:/m-"):
            return self.client.get_logged_model(reference.removeprefix("models:/")).artifact_location
        return reference

    def _search(self, name: str) -> list[Version]:
        if not re.fullmatch(r"[\w.-]+", name):
            return []
        found = map(_version, self.client.search_model_versions(f"name = '{name}'"))
        return sorted(found, key=lambda version: -version.number)


def _version(stored: ModelVersion) -> Version:
    return Version(
        stored.name, int(stored.version), str(stored.current_stage), str(stored.run_id), stored.tags
    )
