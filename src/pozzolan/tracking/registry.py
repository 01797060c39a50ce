"""Registered versions: adding them, finding them and fetching their files."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mlflow import MlflowClient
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
EXPERIMENT_TAG = "dvc_experiment"


class MissingFiles(PozzolanError):
    """A version is registered, but its model's files are gone."""


@dataclass(frozen=True)
class Version:
    name: str
    number: int
    stage: str
    run_id: str
    tags: Mapping[str, str]

    @property
    def is_experiment(self) -> bool:
        """Whether `dvc exp run` made it, and nobody has moved it to a stage since."""
        return EXPERIMENT_TAG in self.tags and self.stage == "None"

    def __str__(self) -> str:
        return f"{self.name} version {self.number}" + (f" ({self.stage})" if self.stage != "None" else "")


class Registry:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @property
    def client(self) -> MlflowClient:
        return self._workspace.client

    def has(self, name: str) -> bool:
        """Whether the name has a version. A workspace with no store yet has none."""
        database = self._workspace.database
        return (database is None or database.exists()) and bool(self._search(name))

    def pulled(self, name: str) -> Path | None:
        """The folder of a model that the pipeline's results hold and the registry lacks, as in a clone."""
        folder = self._workspace.root / RESULTS / name / "models" / "winner"
        return folder if (folder / "model.json").exists() and not self.has(name) else None

    def names(self) -> list[str]:
        """The registered models, the one that changed last first."""
        models = self.client.search_registered_models(max_results=1000, order_by=["timestamp DESC"])
        return [model.name for model in models if model.latest_versions]

    def versions(self, name: str) -> list[Version]:
        """Newest first."""
        if self.pulled(name):
            raise PozzolanError(
                f"'{name}' is in results/, but not yet in this registry. Run `dvc repro` to register it."
            )
        found = self._search(name)
        if not found:
            known = ", ".join(self.names()) or "none yet"
            raise PozzolanError(f"There is no model named '{name}'. Registered models: {known}.")
        return found

    def find(self, reference: str, default: Literal["served", "latest"] = "served") -> Version:
        """NAME/3, NAME/Staging or NAME@alias. NAME is Production's version, or else the newest.

        An experiment's version is served under the bare name only if there is no other.
        """
        name, mark, which = re.split(r"([/@]|$)", reference.removeprefix("models:/"), maxsplit=1)
        versions = self.versions(name)
        if not mark and default == "served":
            return min(versions, key=lambda each: (each.stage != "Production", each.is_experiment))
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
                raise MissingFiles(f"{reference} has no Pozzolan model. Its files may have been deleted.")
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
