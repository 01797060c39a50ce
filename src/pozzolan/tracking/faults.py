"""What went wrong with a disk or a store, in a sentence and with no password."""

import errno
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import requests
from mlflow.exceptions import MlflowException, RestException
from sqlalchemy import create_engine
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError, ProgrammingError

from pozzolan.errors import PozzolanError
from pozzolan.logs import silenced
from pozzolan.tracking.passwords import without_passwords

# By their words, because shutil, Arrow and XGBoost pass on nothing else.
FULL_DISK = re.compile(
    "No space left|not enough space|disk is full|quota exceeded|File too large|Write incomplete"
)
BAD_REFERENCES = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")
REFUSALS = (401, 403)
RESUME = "then run the same command again. Finished trials are kept."


@contextmanager
def plain_faults() -> Iterator[None]:
    """Faults of the surroundings become a PozzolanError. Any other error is a bug, and passes as it is."""
    try:
        with silenced("mlflow"):
            yield
    except Exception as error:
        if (plain := in_plain_words(error)) is error:
            raise
        raise plain from None


def in_plain_words(error: Exception) -> BaseException:
    causes = list(_causes(error))
    if any(isinstance(cause, KeyboardInterrupt) for cause in causes):
        return KeyboardInterrupt()  # some libraries wrap it, and more so while they are imported
    if not isinstance(error, PozzolanError) and (message := _describe(causes)):
        return PozzolanError(without_passwords(message))
    return error


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _describe(causes: list[BaseException]) -> str | None:
    def first(*kinds: type[BaseException]) -> BaseException | None:
        return next((cause for cause in causes if isinstance(cause, kinds)), None)

    tracking = os.environ.get("MLFLOW_TRACKING_URI", "")
    from_mlflow = first(MlflowException)
    if any(FULL_DISK.search(str(cause)) for cause in causes) and not first(RestException):
        return f"The disk is full. Free some space in the workspace or in {tempfile.gettempdir()}, {RESUME}"
    if getattr(from_mlflow, "error_code", None) in BAD_REFERENCES:
        return f"MLflow says: {from_mlflow}"
    if tracking.startswith("http") and (from_mlflow or first(requests.RequestException)):
        return _describe_server(tracking, causes)
    if denied := next(filter(_is_denied, causes), None):
        return f"{denied}. Work in a folder that you may write to, such as a copy of this workspace."
    if local := first(sqlite3.DatabaseError):
        return (
            f"The workspace's mlflow.db or optuna.db cannot be used: {local}. "
            f"See that its disk is not full and may be written to, {RESUME}"
        )
    if remote := first(OperationalError, InterfaceError, ProgrammingError):
        setting = "MLFLOW_TRACKING_URI" if from_mlflow else "OPTUNA_STORAGE"
        reason = str(getattr(remote, "orig", remote)).splitlines()[0]
        return f"The database that {setting} names cannot be used: {reason}. Put that right, {RESUME}"
    return None


def _is_denied(error: BaseException) -> bool:
    return isinstance(error, PermissionError) or (isinstance(error, OSError) and error.errno == errno.EROFS)


def _describe_server(uri: str, causes: list[BaseException]) -> str:
    server = f"The MLflow server at {uri}"
    statuses = {cause.get_http_status_code() for cause in causes if isinstance(cause, MlflowException)}
    statuses |= {getattr(getattr(cause, "response", None), "status_code", None) for cause in causes}
    if statuses.intersection(REFUSALS):
        return f"{server} refuses this request. Check your user name, password and rights there, {RESUME}"
    reason = " ".join(str(causes[-1]).split())[:300]
    if any(isinstance(cause, requests.ConnectionError | requests.Timeout) for cause in causes):
        return f"{server} does not answer ({reason}). Check that it is running, {RESUME}"
    return f"{server} answers with an error ({reason}). Look at its log, its disk and its database, {RESUME}"


def check_database(setting: str, uri: str) -> None:
    """One attempt to connect. MLflow would go on trying a wrong password for two minutes."""
    where = f"{setting} is {without_passwords(uri)}"
    try:
        engine = create_engine(uri)
        engine.connect().close()
        engine.dispose()
    except ImportError as error:
        raise PozzolanError(
            f"{where}, whose driver is missing ({error}). For PostgreSQL, run "
            "pip install '.[postgres]' in Pozzolan's clone, and begin the URI with postgresql+psycopg://"
        ) from None
    except (ArgumentError, ValueError):
        server = "http://HOST:5000 or " * (setting == "MLFLOW_TRACKING_URI")
        raise PozzolanError(
            f"{where}, but should be like {server}postgresql+psycopg://HOST/DATABASE."
        ) from None
    except DBAPIError as error:
        raise PozzolanError(f"{where}, which cannot be used: {str(error.orig).splitlines()[0]}") from None
