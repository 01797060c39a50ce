"""A folder with its stores, or with a team's when the environment names them."""

import hashlib
import logging
import os
import socket
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from sqlalchemy import make_url

from pozzolan.errors import PozzolanError
from pozzolan.tracking import sqlite_store
from pozzolan.tracking.faults import check_database
from pozzolan.tracking.passwords import check_password, hide_passwords, without_passwords

if TYPE_CHECKING:
    from optuna.storages import RDBStorage

FORMAT_VERSION = 2
FORMAT_TAG = "pozzolan.format_version"

for handler in logging.getLogger("mlflow").handlers:
    handler.addFilter(hide_passwords)


class Workspace:
    def __init__(self, root: str | os.PathLike = ".") -> None:
        self.root = Path(root).resolve()
        self.tracking_uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        self.database: Path | None = None
        if not self.tracking_uri or self.tracking_uri.startswith("sqlite:"):
            named = self.tracking_uri and make_url(self.tracking_uri).database
            self.database = self.root / (named or "mlflow.db")
            self.tracking_uri = sqlite_store.sqlite_uri(self.database)
        own_studies = sqlite_store.sqlite_uri(self.root / "optuna.db")
        self.studies_uri = os.environ.get("OPTUNA_STORAGE") or own_studies
        check_password("MLFLOW_TRACKING_URI", self.tracking_uri)
        check_password("OPTUNA_STORAGE", self.studies_uri)

    @cached_property
    def client(self) -> MlflowClient:
        """MLflow's client. It creates no store, so that a mistyped command leaves nothing behind."""
        if self.database:
            if not self.database.exists():
                raise PozzolanError(
                    f"No model has been trained in {self.root}. Run `pozzolan train FILE` here, "
                    "or change to the folder that has mlflow.db."
                )
            opened = self.database
            if not os.access(self.database.parent, os.W_OK):
                # SQLite writes beside a store even to read it. Changes still fail, as each takes a lock.
                self._copy = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                opened = sqlite_store.copy(self.database, Path(self._copy.name))
                self.tracking_uri = sqlite_store.sqlite_uri(opened)
            sqlite_store.follow_move(opened, sqlite_store.artifact_root(self.database))
        elif not self.server:
            check_database("MLFLOW_TRACKING_URI", self.tracking_uri)
        try:
            return MlflowClient(self.tracking_uri, self.tracking_uri)
        except MlflowException as error:
            if "out-of-date database schema" not in error.message:
                raise
            raise PozzolanError(
                "Another version of MLflow made this store. If that was a newer one, upgrade MLflow. If an "
                f'older, back it up and run: mlflow db upgrade "{without_passwords(self.tracking_uri)}"'
            ) from None

    def create(self) -> None:
        if self.database:
            with (lock := self.lock("store")):
                sqlite_store.create(self.database, lock, sqlite_store.build_tracking)
                self.client.get_experiment("0")  # the first client writes it, and two would clash

    def open_studies(self) -> "RDBStorage":
        if self.studies_uri.startswith("sqlite:///"):
            database = self.root / str(make_url(self.studies_uri).database)
            sqlite_store.create(database, self.lock("store"), lambda uri: _open_studies(uri).engine.dispose())
            return _open_studies(sqlite_store.sqlite_uri(database))
        check_database("OPTUNA_STORAGE", self.studies_uri)
        with self.lock("store"):
            return _open_studies(self.studies_uri)

    def lock(self, name: str) -> FileLock:
        """A lock that is held by one process at a time, and freed by the system however that process ends."""
        beside = self.database.parent if self.database else self.root  # other folders may name the same file
        return FileLock(beside / ".pozzolan" / f"{name}.lock")

    @property
    def identity(self) -> str:
        """An id that changes when the tracking store is deleted or replaced by another."""
        return str(self.client.get_experiment("0").creation_time)

    @property
    def owner(self) -> str:
        """An id for this folder, which tells its runs from a colleague's on the same server."""
        place = "" if self.database else f"{socket.gethostname()}:{self.root}"
        return hashlib.sha256(place.encode()).hexdigest()[:12]

    def experiment(self, name: str) -> str:
        """The id of the experiment of this name, made or restored if need be."""
        with self.lock("store"):
            if found := self.client.get_experiment_by_name(name):
                if int(found.tags.get(FORMAT_TAG, FORMAT_VERSION)) > FORMAT_VERSION:
                    raise PozzolanError(f"'{name}' was made by a newer Pozzolan. Upgrade to add to it.")
                if found.lifecycle_stage != "active":
                    self.client.restore_experiment(found.experiment_id)
                return found.experiment_id
            tags = {FORMAT_TAG: str(FORMAT_VERSION), "mlflow.experimentKind": "custom_model_development"}
            location = None
            if self.database:
                tags[sqlite_store.ROOT_TAG] = sqlite_store.artifact_root(self.database)
                location = f"{tags[sqlite_store.ROOT_TAG]}/{name}"
            try:
                return self.client.create_experiment(name, location, tags)
            except MlflowException:
                if found := self.client.get_experiment_by_name(name):  # a colleague has just made it
                    return found.experiment_id
                raise

    @property
    def server(self) -> str | None:
        """The address of the team's server, if there is one, without any password."""
        is_remote = self.tracking_uri.startswith("http")
        return without_passwords(self.tracking_uri).rstrip("/") if is_remote else None


def _open_studies(uri: str) -> "RDBStorage":
    from optuna.storages import RDBStorage  # predicting need not wait for it

    # A file may be busy with another command, and a server may drop a connection during a long trial.
    options: dict[str, Any]
    options = {"connect_args": {"timeout": 60}} if uri.startswith("sqlite") else {"pool_pre_ping": True}
    return RDBStorage(uri, options)
